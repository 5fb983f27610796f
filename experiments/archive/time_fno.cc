// condop's side of the timing in check.py: prints the median seconds of an FNO's training step.
#include <ATen/TensorOperators.h>
#include <ATen/ops/randn.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "io/terminal/program.h"
#include "neural/neural_operator.h"
#include "neural/training/optimizer.h"

int main(int argc, char** argv) {
  using namespace condop;
  CLI::App app("Times a step of Adam for the conditioning paper's FNO.", "time_fno");
  std::string device = "cuda";
  std::string precision = "float32";
  int width = 128;
  int batch = 64;
  int steps = 20;
  app.add_option("--device", device)->capture_default_str();
  app.add_option("--precision", precision)->capture_default_str();
  app.add_option("--width", width)->check(CLI::Range(2, 1024))->capture_default_str();
  app.add_option("--batch", batch)->check(CLI::Range(1, 4096))->capture_default_str();
  app.add_option("--steps", steps)->check(CLI::PositiveNumber)->capture_default_str();
  return io::RunProgram(app, argc, argv, [&] {
    const neural::Compute compute = neural::SelectCompute(device, precision);
    neural::TuneProcess();
    const neural::NeuralOperator fno(kernels::Fno({16, 16}, 3, 1, width), 0, compute);
    const neural::GradientOptimizer adam(fno.parameters(), {.optimizer = neural::Optimizer::kAdam});
    const at::Tensor x = at::randn({batch, 64, 64, 3}).to(compute.device);
    std::vector<double> seconds;
    for (int step = 0; step < steps; ++step) {
      const auto start = std::chrono::steady_clock::now();
      adam.Step((fno.Forward(x) - x.slice(-1, 0, 1)).square().mean(), step, 1e-3);
      (void)fno.parameters().begin()->second.flatten()[0].item<float>();  // Waits for a GPU.
      seconds.push_back(
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(seconds);
    fmt::print("{}\n", seconds[steps / 2]);
    return 0;
  });
}
