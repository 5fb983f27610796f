// Runs a model of every family on a device and in float32 on the CPU, with the same weights.
#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/randn.h>
#include <fmt/format.h>

#include <optional>

#include "io/terminal/program.h"
#include "neural/families.h"

namespace condop::experiments {
namespace {

using at::Tensor;

// Each has a branch that the others lack.
constexpr const char* kModels = R"({
  "neural_operator": {"family": "neural_operator", "modes": [6], "padding": [0.1]},
  "factorised": {"family": "neural_operator", "modes": [6], "mixing": "factorised", "residual": true},
  "fno": {"family": "fno", "basis": "fourier", "modes": [8], "lifting_hidden": 64, "layer_hidden": 16},
  "learned_basis": {"family": "learned_basis"},
  "transformer": {"family": "transformer", "width": 32, "layers": 2, "heads": 2},
  "patched": {"family": "transformer", "width": 32, "layers": 2, "heads": 2, "patches": 3, "octaves": 2,
              "pointwise_hidden": 8},
  "augmented": {"family": "augmented", "features": 3, "averaged_axes": 1,
                "inner": {"family": "neural_operator", "modes": [4]}},
  "full_space": {"family": "full_space", "clip": 0.7, "input_box": [[0.1, 0.9]],
                 "inner": {"family": "neural_operator", "modes": [4]}},
  "cascade": {"family": "cascade", "gains": [2, 1], "inner": {"family": "neural_operator", "modes": [2]}},
  "mixture": {"family": "mixture", "layers": 3},
  "graph": {"family": "graph", "layers": 2},
  "graph, fiberwise": {"family": "graph", "layers": 2, "query_dimension": 2},
  "graph, full": {"family": "graph", "layers": 2, "query_dimension": 2, "form": "full"},
  "graph, cross": {"family": "graph", "layers": 2, "query_dimension": 2, "form": "cross"}})";

// The function and the vector.
std::pair<Tensor, Tensor> Inputs(const std::string& family) {
  if (family == "mixture")
    return {at::cat({2 * at::randn({3, 50, 2}), at::rand({3, 50, 1}) / 25}, -1), at::rand({3, 1})};
  if (family != "graph") return {at::randn({3, 18, 21, 1}), at::randn({3, 1})};
  const Tensor tokens = at::rand({3, 37, 4});
  tokens[0].slice(0, 30).zero_();  // A cloud that is padded.
  return {tokens, at::rand({3, 11, 3})};
}

struct Answer {
  Tensor output;
  Tensor gradient;  // Of all the weights, along a random direction of the output.
};

Answer Run(const io::Json& architecture, const neural::Compute& compute) {
  const neural::Model model = neural::MakeModel(architecture, 2, 1, compute);
  at::manual_seed(0);
  // Weights that start at 0 would hide what lies behind them.
  for (const auto& [name, weight] : model.parameters)
    weight.detach().add_(0.01 * at::randn(weight.sizes()).to(compute.device));
  const auto [function, vector] = Inputs(architecture["family"]);
  const Tensor output = model.forward(function.to(compute.device), vector.to(compute.device));
  (output * at::randn(output.sizes()).to(compute.device)).sum().backward();
  std::vector<Tensor> gradients;
  for (const auto& [name, weight] : model.parameters) gradients.push_back(weight.grad().flatten());
  return {output.detach().cpu(), at::cat(gradients).cpu()};
}

double Error(const Tensor& value, const Tensor& expected) {
  return ((value - expected).norm() / expected.norm()).item<double>();
}

bool Compare(const neural::Compute& compute, double tolerance) {
  fmt::print("Relative L2 errors of {} in {}, which may be up to {}\n{:18}{:>10}{:>10}\n",
             compute.device.str(), neural::PrecisionName(compute), tolerance, "model", "output",
             "gradient");
  bool all = true;
  const io::Json models = io::ParseJson(kModels);
  for (const auto& [name, architecture] : models.items()) {
    const Answer expected = Run(architecture, {});
    const Answer answer = Run(architecture, compute);
    const double output = Error(answer.output, expected.output);
    const double gradient = Error(answer.gradient, expected.gradient);
    const bool agrees = output <= tolerance && gradient <= tolerance;
    fmt::print("{:18}{:10.1e}{:10.1e}{}\n", name, output, gradient, agrees ? "" : "  DIFFERS");
    all = all && agrees;
  }
  return all;
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop;
  CLI::App app("Compares every model family on a device with the CPU.", "compare_devices");
  std::string device = "cuda";
  std::string precision = "float32";
  std::optional<double> tolerance;
  app.add_option("--device", device, "cpu, cuda or cuda:N")->capture_default_str();
  app.add_option("--precision", precision, "float32, tf32 or bf16")->capture_default_str();
  app.add_option("--tolerance", tolerance, "By default 1e-4, 0.01 or 0.1, for those precisions");
  return io::RunProgram(app, argc, argv, [&] {
    const double usual = precision == "bf16" ? 0.1 : precision == "tf32" ? 0.01 : 1e-4;
    const neural::Compute compute = neural::SelectCompute(device, precision);
    return experiments::Compare(compute, tolerance.value_or(usual)) ? 0 : 1;
  });
}
