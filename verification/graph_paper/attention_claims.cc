#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linspace.h>
#include <c10/core/GradMode.h>

#include <cmath>

#include "densities/kde.h"
#include "neural/layers/layers.h"
#include "neural/models/graph_transformer.h"
#include "operators/condition.h"
#include "verification/graph_paper/graph_statements.h"

namespace condop::verification {
namespace {

using at::Tensor;
using neural::Factor;
using neural::ProductForm;
using operators::Bound;
using std::int64_t;

// Not LibTorch's generator, which all threads share.
Tensor Uniform(const std::vector<int64_t>& shape, Random& random, double lower = -1) {
  io::FloatArray array{shape, std::vector<float>(io::ElementCount(shape))};
  for (float& value : array.values) value = static_cast<float>(random.Uniform(lower, 1));
  return neural::ToTensor(array);
}

Bound Same(const Tensor& a, const Tensor& b) {
  return {(a - b).abs().max().item<double>(), 0, 1e-5};
}

constexpr int kHeads = 2;
constexpr int kWidth = 6;

Factor RandomFactor(Random& random) {
  const int64_t n = random.Integer(2, 7);
  return {2 * Uniform({1, n, kWidth}, random), 2 * Uniform({1, n, kWidth}, random),
          Uniform({1, n, kWidth}, random), Uniform({1, n}, random, 0.1)};
}

// Attention over the N M pairs themselves, in float64, as [1, M, N, width].
Tensor Literal(const Factor& u, const Factor& b, bool fiberwise) {
  const auto pairs = [&](const Tensor& of_u, const Tensor& of_b) {
    const Tensor z = (of_u.unsqueeze(1) + of_b.unsqueeze(2)).to(at::kDouble);
    return fiberwise ? z[0] : z.flatten(1, 2);
  };
  const Tensor weights =
      fiberwise ? u.weights : (u.weights.unsqueeze(1) * b.weights.unsqueeze(2)).flatten(1);
  return neural::Attend(pairs(u.q, b.q), pairs(u.k, b.k), pairs(u.v, b.v), weights, kHeads)
      .reshape({1, b.q.size(1), u.q.size(1), kWidth});
}

// `form` beside the literal attention of `fiberwise` or full form, with some blocks set to 0.
Draw Product(ProductForm form, bool fiberwise, bool keep_qu, bool keep_vb) {
  return [=](Random& random) {
    Factor u = RandomFactor(random);
    Factor b = RandomFactor(random);
    u.q = u.q * keep_qu;
    b.v = b.v * keep_vb;
    const Tensor expected = Literal(u, b, fiberwise);
    const Tensor a = (u.weights / u.weights.sum()).view({1, 1, -1, 1});
    return Bound{std::max(Same(AttendProduct(form, u, b, kHeads, false), expected).lhs,
                          Same(AttendProduct(form, u, b, kHeads, true), (expected * a).sum(2)).lhs),
                 0, 1e-5};
  };
}

// A random transformer of any form, with tokens and queries for it.
struct Sample {
  explicit Sample(Random& random, std::optional<ProductForm> form = {})
      : options{.query_dimension = form ? 3 : random.Integer(0, 3),
                .width = 16,
                .layers = 2,
                .heads = 2,
                .hidden = 16,
                .octaves = 2,
                .form = form.value_or(static_cast<ProductForm>(random.Integer(0, 2))),
                .pool_early = random.Chance(0.5)},
        model(neural::MakeGraphTransformer(options, random.Integer(0, 1 << 30))),
        tokens(Uniform({1, random.Integer(3, 20), 4}, random, 0.05)),
        queries(Uniform({1, 5, options.query_dimension + 1}, random, 0.05)) {}

  [[nodiscard]] Tensor Apply(const Tensor& t, const Tensor& q = {}) const {
    const c10::NoGradGuard no_gradients;
    return model.forward(t, q.defined() ? q : queries);
  }

  neural::GraphOptions options;
  neural::Model model;
  Tensor tokens;
  Tensor queries;
};

Draw Permutation(bool index_codes) {
  return [=](Random& random) {
    const Sample s(random);
    const int64_t n = s.tokens.size(1);
    const Tensor order = Uniform({n}, random).argsort();
    const auto apply = [&](Tensor t) {
      t = t.clone();
      if (index_codes) t.select(-1, 2).add_(at::linspace(0, 1, n));
      return s.Apply(t);
    };
    const Tensor out = apply(s.tokens);
    return Same(apply(s.tokens.index_select(1, order)),
                s.options.query_dimension > 0 ? out : out.index_select(1, order));
  };
}

Draw Duplication(bool split) {
  return [=](Random& random) {
    const Sample s(random);
    const Tensor tokens = at::cat({s.tokens, s.tokens.slice(1, 0, 1)}, 1);
    const double share = random.Uniform(0.05, 0.95);
    tokens[0][0][3].mul_(split ? share : 1);
    tokens[0][-1][3].mul_(split ? 1 - share : 1);
    const Tensor out = s.Apply(s.tokens);
    return Same(s.Apply(tokens).slice(1, 0, out.size(1)), out);
  };
}

// Two tokens at one place. On a graph they have one value, and then so do their outputs.
Draw GraphPreserved(bool graph) {
  return [=](Random& random) {
    Sample s(random);
    while (s.options.query_dimension > 0) s = Sample(random);
    s.tokens[0][1].slice(0, 0, graph ? 3 : 2).copy_(s.tokens[0][0].slice(0, 0, graph ? 3 : 2));
    const Tensor out = s.Apply(s.tokens)[0];
    return Same(out[0], out[1]);
  };
}

Draw QueryAlone(bool full) {
  return [=](Random& random) {
    const Sample s(random, full                 ? ProductForm::kFull
                           : random.Chance(0.5) ? ProductForm::kFiberwise
                                                : ProductForm::kCross);
    return Same(s.Apply(s.tokens, s.queries.slice(1, 0, 1)), s.Apply(s.tokens).slice(1, 0, 1));
  };
}

// Scores (y y_i - y_i^2 / 2) / b^2, with bumps about each x_i as values.
Draw PlugIn(double square) {
  return [=](Random& random) {
    constexpr int kNodes = 49;
    constexpr double kBandwidth = 0.6;
    const Tensor z = Uniform({30, 2}, random);
    const Tensor x = at::linspace(-6, 6, kNodes);
    const Tensor y = at::linspace(-1, 1, 5).unsqueeze(1);
    const Tensor xi = z.slice(1, 0, 1);
    const Tensor yi = z.slice(1, 1);
    const auto wide = [](const Tensor& a, const Tensor& b) {
      return at::cat({a, b, a.new_zeros({a.size(0), kNodes - 2})}, 1).unsqueeze(0);
    };
    const Tensor bumps = (((x - xi) / kBandwidth).square() / -2).softmax(1) * 4;
    const Tensor head =
        neural::Attend(wide(y, y * 0 + 1) * (std::sqrt(kNodes) / kBandwidth / kBandwidth),
                       wide(yi, -square * yi * yi), bumps.unsqueeze(0), z.new_ones({1, 30}), 1);

    using densities::Axis;
    const Eigen::MatrixXd samples =
        Eigen::MatrixXf::Map(z.const_data_ptr<float>(), 2, 30).cast<double>();
    const Eigen::ArrayXXf kernel =
        Exp(operators::KernelCondition(
                densities::LogKde(samples, Eigen::Matrix2d::Identity() * kBandwidth * kBandwidth,
                                  {densities::Grid(Axis::Trapezoid(-6, 6, kNodes)),
                                   densities::Grid(Axis::Trapezoid(-1, 1, 5))})))
            .values.cast<float>();
    return Same(head[0],
                neural::ToTensor({{5, kNodes}, {kernel.data(), kernel.data() + kernel.size()}}));
  };
}

}  // namespace

std::vector<Claim> AttentionClaims() {
  using enum ProductForm;
  return {{"Cross-attention",
           "With Qu = Vb = 0, whatever Kb, product attention is cross-attention",
           Product(kCross, false, false, false),
           {},
           {{"Qu is not 0", Product(kCross, false, true, false)},
            {"Vb is not 0", Product(kCross, false, false, true)}}},
          {"Full product attention",
           "It is one mean over mu plus one over nu",
           Product(kFull, false, true, true),
           {},
           {{"the fiberwise form", Product(kFiberwise, false, true, true)}}},
          {"Fiberwise attention",
           "Sharing exponentials between fibers changes nothing",
           Product(kFiberwise, true, true, true),
           {},
           {{"the full form", Product(kFull, true, true, true)}}},
          {"Permutation",
           "Outputs at tokens permute with them, and outputs at queries stay",
           Permutation(false),
           {},
           {{"position codes by index", Permutation(true)}}},
          {"Duplication",
           "Splitting a token's weight between copies changes nothing",
           Duplication(true),
           {},
           {{"a copy at full weight", Duplication(false)}}},
          {"Definition 3",
           "The layers map graphs to graphs",
           GraphPreserved(true),
           {},
           {{"an input that is no graph", GraphPreserved(false)}}},
          {"Proposition 1",
           "A query from another domain is answered whatever the other queries",
           QueryAlone(false),
           {},
           {{"the full form", QueryAlone(true)}}},
          {"The plug-in as one head",
           "One head on the samples is the conditional of their KDE",
           PlugIn(0.5),
           {},
           {{"without the square in the score", PlugIn(0)}}}};
}

}  // namespace condop::verification
