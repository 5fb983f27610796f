#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/randperm.h>
#include <sys/resource.h>

#include <cmath>

#include "densities/gaussian_mixture.h"
#include "neural/families.h"
#include "neural/kernels/architecture.h"
#include "neural/layers/fused.h"
#include "neural/layers/layers.h"
#include "neural/layers/product_attention.h"
#include "neural/models/mixture_operator.h"
#include "neural/models/transformer.h"
#include "tools/testing/testing.h"

namespace condop::neural {
namespace {

using at::Tensor;

double Distance(const Tensor& a, const Tensor& b) { return (a - b).abs().max().item<double>(); }

Model Make(const char* json, int axes = 2, const Compute& compute = {}) {
  at::manual_seed(0);
  return MakeModel(io::ParseJson(json), axes, 1, compute);
}

// A smooth function on the midpoints of an n x n grid.
Tensor Smooth(int n) {
  const Tensor x = Midpoints({n, n}, at::ones(1));
  return ((3 * x.select(1, 0)).sin() + x.select(1, 1).square()).view({1, n, n, 1});
}

constexpr const char* kFamilies[] = {
    R"({"family": "learned_basis", "width": 6, "layers": 2, "functions": 5})",
    R"({"family": "transformer", "width": 8, "layers": 2, "heads": 2, "hidden": 8})",
    R"({"family": "transformer", "width": 8, "layers": 1, "heads": 2, "hidden": 8, "patches": 3,
        "patch_modes": 2, "octaves": 1})",
    R"({"family": "augmented", "features": 3, "averaged_axes": 1,
        "inner": {"family": "neural_operator", "width": 4, "modes": [3]}})",
    R"({"family": "full_space", "clip": 0.7, "inner": {"family": "learned_basis", "width": 4}})",
    R"({"family": "cascade", "inner": {"family": "neural_operator", "width": 4, "modes": [2]}})",
    R"({"family": "transformer", "width": 8, "layers": 1, "heads": 2, "hidden": 8, "patches": 3,
        "patch_modes": 2, "pointwise_hidden": 4})"};

TEST_CASE("The paper's models have the paper's sizes") {
  CHECK(CountParameters(Make(R"({"family": "transformer"})")) == 1'590'401);
  CHECK(CountParameters(Make(R"({"family": "transformer", "layers": 24})")) == 3'180'161);
  CHECK(CountParameters(MakeModel(kernels::Fno({16, 16}, 3, 1, 128), 2, 0)) == 9'637'761);
}

TEST_CASE("Every family keeps cases apart, trains all its weights, and runs in bf16") {
  for (const char* json : kFamilies) {
    CAPTURE(std::string(json));
    const Model model = Make(json);
    const Tensor f = at::randn({3, 7, 10, 1});
    const Tensor z = at::randn({3, 1});
    const Tensor g = model.forward(f, z);
    CHECK(Distance(g.slice(0, 1, 2), model.forward(f.slice(0, 1, 2), z.slice(0, 1, 2))) < 1e-4);
    (g * at::randn(g.sizes())).sum().backward();
    for (const auto& entry : model.parameters)
      CHECK_MESSAGE(entry.second.grad().abs().max().item<double>() > 0, entry.first);

    CHECK(Distance(MakeModel(model.architecture, 2, 1).forward(f, z), g) == 0);
    const double rounding = Distance(Make(json, 2, {.bfloat16 = true}).forward(f, z), g);
    CHECK(rounding > 0);
    CHECK(rounding < 0.1 * g.abs().max().item<double>());
    CHECK_REFUSES(model.forward(at::randn({3, 7, 1}), z), "takes [batch, 2 axes, 1]");
  }
}

TEST_CASE("Refining the grid leaves an operator's answer the same") {
  for (const char* json : {kFamilies[0], kFamilies[2]}) {
    const Model model = Make(json);
    // Every third midpoint of the fine grid is one of the coarse grid's.
    const Tensor fine = model.forward(Smooth(72), {}).slice(1, 1, 72, 3).slice(2, 1, 72, 3);
    CHECK(Distance(model.forward(Smooth(24), {}), fine) < 0.01 * fine.std().item<double>());
  }
}

TEST_CASE("A learned basis is Definition 3.2, summed term by term") {
  const Model model = Make(
      R"({"family": "learned_basis", "width": 3, "layers": 1, "functions": 2, "octaves": 0})", 1);
  const Parameters& w = model.parameters;
  const Tensor input = at::randn({9, 1});
  const Tensor x = at::linspace(1.0 / 18, 17.0 / 18, 9).unsqueeze(1);
  const Tensor f = Affine(w, "lifting", at::cat({input, x}, 1));
  Tensor u = Affine(w, "layer0", f);
  for (int m = 0; m < 2; ++m) {
    const Tensor psi = Mlp(w, "layer0.encoding", x).slice(1, m, m + 1);
    const Tensor phi = Mlp(w, "layer0.decoding", x).slice(1, m, m + 1);
    u = u + (f.mm(w.at("layer0.mix")[m]) * psi).mean(0) * phi;
  }
  CHECK(Distance(model.forward(input.unsqueeze(0), {})[0],
                 Mlp(w, "projection", at::cat({f + at::gelu(u), x}, 1))) < 1e-5);
}

TEST_CASE("Attention is an integral against the weights") {
  const Tensor q = at::randn({2, 5, 4});
  const Tensor k = at::randn({2, 7, 4});
  const Tensor v = at::randn({2, 7, 4});
  const Tensor a = at::rand({2, 7}) * at::linspace(0, 1, 7);
  const Tensor kernel = (q.bmm(k.mT()) / 2).exp() * a.unsqueeze(1);
  CHECK(Distance(Attend(q, k, v, a, 1), kernel.bmm(v) / kernel.sum(-1, true)) < 1e-5);
}

TEST_CASE("A TNO does not notice a point that is split in two, but does one that is doubled") {
  const TransformerOptions options{.width = 8, .layers = 2, .heads = 2, .hidden = 8};
  const Model model = MakeTransformer(options, 2, 0);
  const Tensor f = at::randn({1, 6, 1});
  const Tensor x = at::randn({6, 2});
  const Tensor expected = TransformTokens(options, model.parameters, f, x, at::ones(6));
  const auto copied = [&](float weight) {
    const Tensor weights = ToTensor({{7}, {weight, 1, 1, 1, 1, 1, weight}});
    return TransformTokens(options, model.parameters, at::cat({f, f.slice(1, 0, 1)}, 1),
                           at::cat({x, x.slice(0, 0, 1)}), weights)
        .slice(1, 0, 6);
  };
  CHECK(Distance(copied(0.5), expected) < 1e-5);
  CHECK(Distance(copied(1), expected) > 1e-3);
}

TEST_CASE("A TNO's memory is linear in the number of points") {
  const auto peak_megabytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
  };
  const Model model = Make(R"({"family": "transformer", "width": 8, "layers": 1, "heads": 1})");
  const auto before = peak_megabytes();
  model.forward(at::randn({1, 128, 128, 1}), {}).sum().backward();
  // The scores of 16,384 points would take 1,024.
  CHECK(peak_megabytes() - before < 256);
}

TEST_CASE("A FullNO sees only its box, below its clip, and is zero outside its output's") {
  const Model model =
      Make(R"({"family": "full_space", "clip": 0.5, "input_box": [[0.25, 1], [0, 0.5]],
      "output_box": [[0, 0.75], [0.25, 1]], "inner": {"family": "learned_basis", "width": 4}})");
  const Tensor f = at::randn({1, 9, 9, 1});
  const Tensor g = model.forward(f, {});
  const Tensor other = at::randn(f.sizes());
  other.slice(1, 2).slice(2, 0, 5).copy_(f.slice(1, 2).slice(2, 0, 5).clamp(-0.5, 0.5));
  CHECK(Distance(model.forward(other, {}), g) == 0);
  CHECK(g.count_nonzero().item<int>() == 5 * 3);
  CHECK(g.slice(1, 2, 7).slice(2, 2, 5).count_nonzero().item<int>() == 5 * 3);
}

TEST_CASE("An AugNO maps down to D, and depends on its vector") {
  const Model model = Make(kFamilies[3]);
  const Tensor f = at::randn({2, 7, 10, 1});
  const Tensor g = model.forward(f, at::ones({2, 1}));
  CHECK((g.sizes().vec() == std::vector<std::int64_t>{2, 7, 1}));
  CHECK(Distance(g, model.forward(f, -at::ones({2, 1}))) > 1e-5);
  CHECK_REFUSES(model.forward(f, {}), "a vector of size 1");
}

TEST_CASE("The mixture operator starts still, and then depends on the measure alone") {
  const Model model = Make(R"({"family": "mixture", "parts": 3, "layers": 3, "width": 8})");
  const Tensor points = at::cat({2 * at::randn({1, 40, 2}), at::ones({1, 40, 1}) / 40}, -1);
  const Tensor still = model.forward(points, {});
  CHECK(Distance(still.select(1, 0), still.select(1, 2)) < 1e-6);

  model.parameters.at("move.weight").detach().normal_(0, 0.1);
  const Tensor moved = model.forward(points, {});
  CHECK(Distance(moved, still) > 0.01);
  const Tensor halves = points * ToTensor({{3}, {1, 1, 0.5}});
  const Tensor same = at::cat({halves, halves, 0 * points}, 1).index_select(1, at::randperm(120));
  CHECK(Distance(model.forward(same, {}), moved) < 1e-4);
}

TEST_CASE("The differentiable kernel of a mixture is the closed form") {
  const densities::GaussianMixture mixture(
      Eigen::Array2d(0.25, 0.75), {{Eigen::Vector2d(1, -1), Eigen::Matrix2d{{1.25, 0.5}, {0.5, 1}}},
                                   {Eigen::Vector2d(-2, 0.5), Eigen::Matrix2d{{0.25, 0}, {0, 4}}}});
  const Tensor parts = ToTensor({{2, 6},
                                 {std::log(0.25F), 1, -1, 0, 0.5, 0, std::log(0.75F), -2, 0.5,
                                  std::log(2.0F), 0, std::log(0.5F)}});
  const densities::Grid axis(densities::Axis::Trapezoid(-6, 6, 13));
  const Eigen::ArrayXXf expected = Exp(LogKernel(mixture, {axis, axis})).values.cast<float>();
  CHECK(Distance(MixtureKernel(parts, at::linspace(-6, 6, 13)).t(),
                 ToTensor({{13, 13}, {expected.data(), expected.data() + 169}})) < 1e-6);
}

// Outputs and gradients, in float32 through the kernels and in float64 through LibTorch.
void CheckAgainstLibTorch(const std::vector<Tensor>& inputs,
                          const std::function<Tensor(const std::vector<Tensor>&)>& fused,
                          const std::function<Tensor(const std::vector<Tensor>&)>& plain) {
  std::vector<Tensor> narrow;
  std::vector<Tensor> wide;
  for (const Tensor& input : inputs) {
    narrow.push_back(input.clone().requires_grad_());
    wide.push_back(input.to(at::kDouble).requires_grad_());
  }
  const Tensor out = fused(narrow);
  const Tensor expected = plain(wide);
  const auto close = [](const Tensor& a, const Tensor& b) {
    return Distance(a, b) <= 1e-4 * (b.abs().max().item<double>() + 0.01);
  };
  CHECK(close(out, expected));
  const Tensor direction = at::randn(out.sizes());
  (out * direction).sum().backward();
  (expected * direction).sum().backward();
  for (std::size_t i = 0; i < inputs.size(); ++i)
    CHECK_MESSAGE(close(narrow[i].grad(), wide[i].grad()), i);
}

TEST_CASE("Fused attention and products match LibTorch, on every instruction set") {
  Random random{5};
  for (int trial = 0; trial < 12; ++trial) {
    const int heads = random.Integer(1, 3);
    const int width = heads * random.Integer(1, 40);
    const int m = random.Integer(1, 150);
    const int n = random.Integer(2, 300);
    const Tensor a = at::rand({2, n}) * at::linspace(0, 1, n);
    for (const kernels::Simd& simd : kernels::SupportedSimd()) {
      CAPTURE(simd.name);
      CheckAgainstLibTorch(
          {3 * at::randn({2, m, width}), at::randn({2, n, 2L * width})},
          [&](const auto& t) {
            return FusedAttention(t[0], t[1].slice(2, 0, width), t[1].slice(2, width), a.log(),
                                  heads, simd);
          },
          [&](const auto& t) {
            return Attend(t[0], t[1].slice(2, 0, width), t[1].slice(2, width), a, heads);
          });
    }
    const auto layer = [](const std::vector<Tensor>& t) {
      const Parameters w = {{"p.hidden.weight", t[1]},
                            {"p.hidden.bias", t[2]},
                            {"p.weight", t[1].t()},
                            {"p.bias", t[3]}};
      return Product(Mlp(w, "p", t[0]).mT(), t[0]);
    };
    CheckAgainstLibTorch(
        {at::randn({2, n, width}), at::randn({width, m}), at::randn({m}), at::randn({width})},
        layer, layer);
  }
}

TEST_CASE("Fiberwise attention is attention on each fiber, even where its factors underflow") {
  // At a gain of 30 the two factors peak at different tokens, hundreds of nats apart.
  for (const double gain : {1.0, 30.0}) {
    for (const bool pooled : {false, true}) {
      at::manual_seed(1);
      const Tensor a = (at::rand({2, 9}) * at::linspace(0, 1, 9)).div(2);
      CheckAgainstLibTorch(
          {gain * at::randn({2, 9, 8}), at::randn({2, 9, 8}), at::randn({2, 9, 8}),
           gain * at::randn({2, 5, 8})},
          [&](const auto& t) {
            return AttendProduct(ProductForm::kFiberwise, {t[0], t[1], t[2], a},
                                 {t[3], {}, 0 * t[3], at::ones({2, 5})}, 2, pooled);
          },
          [&](const auto& t) {
            std::vector<Tensor> fibers;
            for (int j = 0; j < 5; ++j)
              fibers.push_back(
                  Attend(t[0] + t[3].slice(1, j, j + 1), t[1], t[2], a, 2).unsqueeze(1));
            const Tensor all = at::cat(fibers, 1);
            return pooled ? (all * (a / a.sum(1, true)).view({2, 1, 9, 1})).sum(2) : all;
          });
    }
  }
}

TEST_CASE("Padding a cloud or its queries changes no graph transformer, in float32 or bf16") {
  for (const char* form : {"full", "fiberwise", "cross"}) {
    for (const int query_dimension : {0, 3}) {
      CAPTURE(std::string(form));
      const io::Json options = {{"family", "graph"},
                                {"width", 8},
                                {"layers", 2},
                                {"form", form},
                                {"query_dimension", query_dimension},
                                {"pool_early", false}};
      const Model model = MakeModel(options, 1, 0);
      const Tensor tokens = at::rand({2, 6, 4});
      const Tensor queries = at::rand({2, 3, 4});
      const auto pad = [](const Tensor& t) { return at::cat({t, 0 * t}, 1); };
      const Tensor out = model.forward(tokens, queries);
      const Tensor padded = model.forward(pad(tokens), pad(queries));
      CHECK(Distance(padded, pad(out)) < 1e-5);
      padded.square().sum().backward();
      for (const auto& entry : model.parameters)
        CHECK_MESSAGE(entry.second.grad().isfinite().all().item<bool>(), entry.first);
      CHECK(Distance(MakeModel(options, 1, 0, {.bfloat16 = true}).forward(tokens, queries), out) <
            0.05);
    }
  }
}

TEST_CASE("Bad architectures are refused by name") {
  CHECK_REFUSES(Make(R"({"width": 3})"), "names its family");
  CHECK_REFUSES(Make(R"({"family": "unet"})"), "\"unet\" is unknown");
  CHECK_REFUSES(Make(R"({"family": "transformer", "heads": 7})"), "must divide the width");
  CHECK_REFUSES(Make(R"({"family": "cascade", "inner": {"family": "fno", "widht": 3}})"),
                "inner: unknown key \"widht\"");
  CHECK_REFUSES(Make(R"({"family": "neural_operator", "modes": [2, 2]})", 3), "have 3 axes");
}

}  // namespace
}  // namespace condop::neural
