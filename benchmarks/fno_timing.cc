// condop's side of fno.py: times one case, and prints one JSON object.
#include <ATen/TensorOperators.h>
#include <c10/core/GradMode.h>
#include <fmt/format.h>

#include "base/parallel.h"
#include "benchmarks/timing.h"
#include "io/file.h"
#include "io/terminal/program.h"
#include "neural/kernels/model_file.h"
#include "neural/kernels/runtime.h"
#include "neural/neural_operator.h"
#include "neural/training/optimizer.h"

namespace condop {
namespace {

struct Arguments {
  std::string model;
  std::string data;
  bool train = false;
  int repeats = 5;
  std::string device = "cpu";
};

// Operations a second of the kernels' own product, on blocks that stay in each core's cache.
double ProductRate() {
  constexpr std::int64_t kRows = 96;
  constexpr std::int64_t kSize = 128;
  constexpr int kRepeats = 2000;
  const double seconds = benchmarks::MedianSeconds(9, [] {
    ParallelFor(ThreadCount(), [](std::int64_t) {
      kernels::Buffer buffer;
      float* a = buffer.Reserve(3 * kSize * kSize);
      float* b = a + kSize * kSize;
      std::fill_n(a, 2 * kSize * kSize, 1);
      for (int i = 0; i < kRepeats; ++i) {
        kernels::BestSimd().multiply(
            {kRows, kSize, kSize, {a, kSize}, {b, kSize}, {b + kSize * kSize, kSize}});
      }
    });
  });
  return 2.0 * kRows * kSize * kSize * kRepeats * ThreadCount() / seconds;
}

io::Json Measure(const Arguments& arguments) {
  const neural::Compute compute = neural::SelectCompute(arguments.device, "float32");
  kernels::Model model =
      kernels::ParseModel(io::ReadFile(arguments.model), kernels::InputKind::kDensity);
  const io::FloatArrays data = io::ParseSafetensors(io::ReadFile(arguments.data)).arrays;
  const auto report = [&](const io::FloatArray& output, double seconds) {
    const at::Tensor expected = neural::ToTensor(data.at("output"));
    return io::Json{
        {"seconds", seconds},
        {"megabytes", benchmarks::PeakMegabytes()},
        {"error", ((neural::ToTensor(output) - expected).norm() / expected.norm()).item<double>()}};
  };
  if (!arguments.train && compute.device.is_cpu()) {
    const kernels::Runtime runtime(model.architecture, std::move(model.weights));
    const io::FloatArray output = runtime.Apply(data.at("input"));
    return report(output, benchmarks::MedianSeconds(
                              arguments.repeats, [&] { (void)runtime.Apply(data.at("input")); }));
  }

  const neural::NeuralOperator fno(model.architecture, 0, compute);
  neural::Import(std::exchange(model.weights, {}), fno.parameters());
  neural::TuneProcess();
  const at::Tensor input = neural::ToTensor(data.at("input")).to(compute.device);
  const io::FloatArray output = neural::ToArray(fno.Forward(input));
  const neural::GradientOptimizer optimizer(fno.parameters(),
                                            {.optimizer = neural::Optimizer::kAdam});
  std::int64_t steps = 0;
  const auto work = [&] {
    const c10::AutoGradMode mode(arguments.train);
    const at::Tensor loss = (fno.Forward(input) - input.slice(-1, 0, 1)).square().mean();
    if (arguments.train) optimizer.Step(loss, steps++, 1e-3);
    // Reading a value waits for a GPU.
    (void)fno.parameters().begin()->second.flatten()[0].item<float>();
  };
  work();
  return report(output, benchmarks::MedianSeconds(arguments.repeats, work));
}

}  // namespace
}  // namespace condop

int main(int argc, char** argv) {
  using namespace condop;
  CLI::App app("Times an FNO.", "fno_timing");
  Arguments a;
  app.add_option("MODEL", a.model);
  app.add_option("DATA", a.data, "Safetensors with an input and the peer's output");
  bool rate = false;
  app.add_flag("--product-rate", rate, "Only print the rate of matrix products");
  app.add_flag("--train", a.train);
  app.add_option("--repeats", a.repeats)->check(CLI::PositiveNumber);
  app.add_option("--device", a.device);
  return io::RunProgram(app, argc, argv, [&] {
    fmt::print("{}\n", io::DumpJson(rate ? io::Json(ProductRate()) : Measure(a)));
    return 0;
  });
}
