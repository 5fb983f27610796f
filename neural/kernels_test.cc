#include <ATen/TensorOperators.h>
#include <ATen/ops/complex.h>
#include <ATen/ops/fft_irfftn.h>
#include <ATen/ops/fft_rfftn.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/zeros_like.h>
#include <fmt/format.h>

#include <cmath>

#include "base/random.h"
#include "io/file.h"
#include "neural/kernels/model_file.h"
#include "neural/kernels/runtime.h"
#include "neural/neural_operator.h"
#include "tools/testing/testing.h"

namespace condop::neural {
namespace {

using kernels::Architecture;
using kernels::Basis;
using kernels::Mixing;
using Shape = std::vector<std::int64_t>;

double Distance(const at::Tensor& a, const at::Tensor& b) {
  return (a - b).abs().max().item<double>();
}

double Relative(const at::Tensor& a, const at::Tensor& b) {
  return Distance(a, b) / (b.abs().max().item<double>() + 1e-12);
}

at::Tensor Normals(const Shape& shape, Random& random) {
  io::FloatArray array{shape, std::vector<float>(io::ElementCount(shape))};
  for (float& value : array.values) value = static_cast<float>(random.Normal());
  return ToTensor(array);
}

// The output, and the gradients of its product with `cotangent`, under the fixtures' names.
Parameters Differentiate(const NeuralOperator& model, bool plain, const at::Tensor& input,
                         const at::Tensor& cotangent) {
  const at::Tensor x = input.detach().clone().requires_grad_();
  const at::Tensor y = plain ? model.Plain(x) : model.Forward(x);
  (y * cotangent).sum().backward();
  Parameters results = {{"output", y.detach()}, {"input_gradient", x.grad()}};
  for (const auto& [name, tensor] : model.parameters())
    results[name] = std::exchange(tensor.mutable_grad(), {});
  return results;
}

// Every family, basis and mixing in one to three axes, with sizes that leave partial vectors.
std::pair<Architecture, Shape> RandomOperator(int trial, Random& random) {
  Architecture a{.in_channels = random.Integer(1, 5),
                 .out_channels = random.Integer(1, 3),
                 .width = random.Integer(1, 40),
                 .layers = random.Integer(1, 3),
                 .lifting_hidden = random.Integer(0, 1) * 19,
                 .projection_hidden = random.Integer(0, 1) * 32,
                 .basis = trial % 2 == 0 ? Basis::kCosine : Basis::kFourier,
                 .modes = {},
                 .mixing = trial % 4 < 2 ? Mixing::kJoint : Mixing::kFactorised,
                 .residual = random.Chance(0.5)};
  if (trial % 5 < 2)
    a = kernels::Fno({}, a.in_channels, a.out_channels, trial == 0 ? 140 : a.width, a.layers);
  const bool padded = random.Chance(0.4);
  Shape shape = {random.Integer(1, 5)};
  for (int axis = 0; axis <= trial % 3; ++axis) {
    a.modes.push_back(random.Integer(1, 6));
    if (padded) a.padding.push_back(random.Uniform());
    shape.push_back(random.Integer(1, trial % 3 == 0 ? 300 : trial % 3 == 1 ? 25 : 6));
  }
  shape.push_back(a.in_channels);
  return {a, shape};
}

TEST_CASE("Both directions match LibTorch in float64, on every instruction set") {
  Random random{1};
  for (int trial = 0; trial < 60; ++trial) {
    const auto [architecture, shape] = RandomOperator(trial, random);
    const NeuralOperator oracle(architecture, trial);
    const at::Tensor input = 3 * Normals(shape, random);
    const at::Tensor cotangent = Normals(oracle.Plain(input).sizes().vec(), random);
    const Parameters expected = Differentiate(oracle, true, input.to(at::kDouble), cotangent);
    for (const kernels::Simd& simd : kernels::SupportedSimd()) {
      CAPTURE(trial);
      CAPTURE(simd.name);
      const kernels::Runtime runtime(architecture, Export(oracle.parameters()), simd);
      CHECK(Distance(ToTensor(runtime.Apply(ToArray(input))), expected.at("output")) < 1e-5);
      const NeuralOperator model(architecture, trial, {}, simd);
      // The second time, the buffers hold the first's leftovers.
      (void)Differentiate(model, false, -input, cotangent);
      for (const auto& result : Differentiate(model, false, input, cotangent)) {
        CAPTURE(result.first);
        CHECK(Relative(result.second, expected.at(result.first)) < 1e-4);
      }
    }
  }
}

TEST_CASE("The kernels' gradients match their own finite differences") {
  Random random{2};
  for (int trial = 1; trial <= 10; ++trial) {
    const auto [architecture, shape] = RandomOperator(trial, random);
    for (const kernels::Simd& simd : kernels::SupportedSimd()) {
      const NeuralOperator model(architecture, trial, {}, simd);
      const at::Tensor input = Normals(shape, random);
      const at::Tensor cotangent = Normals(model.Forward(input).sizes().vec(), random);
      const Parameters gradients = Differentiate(model, false, input, cotangent);
      for (const auto& entry : model.parameters()) {
        // Along the gradient, the slope is its norm.
        const at::Tensor& gradient = gradients.at(entry.first);
        const double norm = gradient.norm().item<double>();
        const auto moved = [&](double distance) {
          entry.second.detach().add_(gradient, distance / norm);
          return (model.Forward(input).to(at::kDouble) * cotangent).sum().item<double>();
        };
        const double above = moved(0.02);
        CAPTURE(entry.first);
        CHECK((above - moved(-0.04)) / 0.04 == testing::Near(norm, 0.01 * norm + 2e-4));
        moved(0.02);
      }
    }
  }
}

TEST_CASE("GELU and its slope keep their stated accuracy, and pass NaN on") {
  const at::Tensor z = at::linspace(-12, 12, 100001);
  const at::Tensor exact = z.to(at::kDouble).requires_grad_();
  at::gelu(exact).sum().backward();
  for (const kernels::Simd& simd : kernels::SupportedSimd()) {
    const at::Tensor value = z.clone();
    const at::Tensor slope = z.clone();
    simd.gelu_and_slope(z.data_ptr<float>(), value.data_ptr<float>(), slope.data_ptr<float>(),
                        z.numel());
    CHECK(Distance(value, at::gelu(exact)) < 6e-7);  // With the result's own rounding.
    CHECK(Distance(slope, exact.grad()) < 3e-6);
    float nan = NAN;
    simd.gelu(&nan, nullptr, &nan, 1);
    CHECK(std::isnan(nan));
  }
}

TEST_CASE("Every instruction set has the exponential and the logarithm") {
  for (const kernels::Simd& simd : kernels::SupportedSimd()) {
    const std::vector<float> z = {-200, -70, -3.5F, 0, 0.25F, 1, 9, 50, 80};
    std::vector<float> values = z;
    simd.exp(values.data(), std::ssize(values));
    for (std::size_t i = 0; i < z.size(); ++i)
      CHECK(values[i] / std::exp(std::max(z[i], -80.0F)) == testing::Near(1, 1e-6));
    simd.log(values.data(), std::ssize(values));
    for (std::size_t i = 0; i < z.size(); ++i)
      CHECK(values[i] == testing::Near(std::max(z[i], -80.0F), 2e-5));
  }
}

TEST_CASE("Every instruction set has a logistic mixture's masses, far into both tails") {
  const std::vector<kernels::LogisticMasses::Component> parts = {{0.3F, 0.25F, 0.25F},
                                                                 {0.7F, -3, 0.5F}};
  std::vector<float> edges;
  for (int k = -20; k <= 20; ++k) edges.push_back(0.25F + 5 * static_cast<float>(k));
  for (const kernels::Simd& simd : kernels::SupportedSimd()) {
    std::vector<float> masses(edges.size() - 1);
    simd.logistic_masses({parts, edges, masses.data()});
    for (std::size_t i = 0; i < masses.size(); ++i) {
      double mass = 0;
      for (const auto& [weight, mean, rate] : parts) {
        const double a = (edges[i] - mean) * rate / 2;
        const double b = (edges[i + 1] - mean) * rate / 2;
        mass += weight * std::sinh(b - a) / (2 * std::cosh(a) * std::cosh(b));
      }
      CHECK(masses[i] / mass == testing::Near(1, 1e-5));
    }
  }
}

TEST_CASE("The FNO gives neuraloperator's outputs and gradients") {
  CHECK(CountParameters(kernels::Fno({16, 16}, 3, 1, 128)) == 9'637'761);
  for (const char* name : {"1d", "2d", "3d", "coarse"}) {
    const std::string stem = fmt::format("neural/testdata/fno_{}", name);
    const kernels::Model stored =
        ParseModel(io::ReadFile(stem + ".safetensors"), kernels::InputKind::kDensity);
    const io::FloatArrays peer =
        io::ParseSafetensors(io::ReadFile(stem + "_case.safetensors")).arrays;
    const NeuralOperator model(stored.architecture, 0);
    Import(stored.weights, model.parameters());
    for (const bool plain : {false, true}) {
      for (const auto& result : Differentiate(model, plain, ToTensor(peer.at("input")),
                                              ToTensor(peer.at("cotangent")))) {
        CAPTURE(stem);
        CAPTURE(result.first);
        CHECK(Relative(result.second, ToTensor(peer.at(result.first))) < 1e-4);
      }
    }
  }
}

TEST_CASE("On odd grids the FNO's integral is the truncated Fourier multiplier") {
  Random random{3};
  for (const Shape& grid : {Shape{9, 7}, Shape{3, 5}}) {
    const Architecture architecture = kernels::Fno({4, 6}, 3, 3, 3, 1);
    const kernels::Geometry geometry(architecture, grid);
    const at::Tensor f = Normals({grid[0], grid[1], 3}, random);
    const at::Tensor mix = Normals({16, 6, 3}, random);

    const at::Tensor spectrum = at::fft_rfftn(f, {}, Shape{0, 1});
    const at::Tensor weights = at::complex(mix.slice(1, 0, 3), mix.slice(1, 3)).view({4, 4, 3, 3});
    const at::Tensor kept = at::zeros_like(spectrum);
    for (std::int64_t k = std::max<std::int64_t>(-2, -grid[0] / 2); k < 2; ++k) {
      for (std::int64_t l = 0; l < std::min<std::int64_t>(4, spectrum.size(1)); ++l)
        kept[k][l] = spectrum[k][l].matmul(weights[k + 2][l]);
    }

    const kernels::AxisTransform& last = geometry.transforms.back();
    const at::Tensor lines = ToTensor({{8, grid[1]}, last.project}).matmul(f).contiguous();
    const at::Tensor mixed = at::zeros_like(lines);
    kernels::Integral(architecture, geometry, AxisGroups(architecture)[0], kernels::BestSimd())
        .Forward(1, lines.data_ptr<float>(), mix.data_ptr<float>(), nullptr,
                 mixed.data_ptr<float>(), false);
    CHECK(Relative(ToTensor({{grid[1], 8}, last.expand}).matmul(mixed),
                   at::fft_irfftn(kept, grid, Shape{0, 1})) < 1e-5);
  }
}

TEST_CASE("The runtime's answer does not depend on the batch, or on how threads share it") {
  Random random{6};
  const NeuralOperator model(kernels::Fno({8, 8}, 1, 1, 64, 2), 0);
  const kernels::Runtime runtime(model.architecture(), Export(model.parameters()));
  const at::Tensor input = Normals({5, 32, 40, 1}, random);
  const at::Tensor together = ToTensor(runtime.Apply(ToArray(input)));
  for (int i = 0; i < 5; ++i) {
    CHECK(ToTensor(runtime.Apply(ToArray(input.slice(0, i, i + 1))))
              .equal(together.slice(0, i, i + 1)));
  }
}

TEST_CASE("Two passes in one graph keep their own records") {
  Random random{4};
  const NeuralOperator model(kernels::Fno({4}, 1, 1, 8, 2), 0);
  const at::Tensor input = Normals({2, 16, 1}, random);
  const at::Tensor& weight = model.parameters().at("layer0.mix0");
  model.Forward(model.Forward(input)).sum().backward();
  const at::Tensor fused = std::exchange(weight.mutable_grad(), {});
  model.Plain(model.Plain(input)).sum().backward();
  CHECK(Relative(fused, weight.grad()) < 1e-4);
}

TEST_CASE("bf16 rounds the arithmetic but not the weights, and a missing GPU is named") {
  Random random{5};
  const Architecture architecture = kernels::Fno({4, 4}, 1, 1, 8, 2);
  const at::Tensor input = Normals({2, 8, 8, 1}, random);
  const Parameters exact = Differentiate(NeuralOperator(architecture, 0), false, input, input);
  const Parameters rounded = Differentiate(
      NeuralOperator(architecture, 0, SelectCompute("cpu", "bf16")), false, input, input);
  CHECK((rounded.at("layer0.mix0").scalar_type() == at::kFloat));
  CHECK(Relative(rounded.at("output"), exact.at("output")) > 1e-4);
  CHECK(Relative(rounded.at("layer0.mix0"), exact.at("layer0.mix0")) < 0.1);
  CHECK_REFUSES(SelectCompute("cuda:99", "float32"), "no GPU");
  CHECK_REFUSES(SelectCompute("cpu", "tf32"), "needs --device cuda");
}

TEST_CASE("The plain path keeps every tensor on the model's device") {
  // LibTorch's meta device holds shapes alone, and refuses to mix with the CPU as a GPU does.
  Architecture architecture = kernels::Fno({4, 4}, 1, 1, 8, 2);
  architecture.padding = {0.25, 0.25};
  const NeuralOperator model(architecture, 0, {.device = c10::kMeta});
  CHECK(model.Forward(at::linspace(0, 1, 128).view({2, 8, 8, 1}).to(c10::kMeta)).is_meta());
}

}  // namespace
}  // namespace condop::neural
