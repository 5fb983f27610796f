#include <fmt/format.h>

#include "base/error.h"
#include "experiments/presets.h"
#include "experiments/pretraining.h"
#include "io/program.h"

int main(int argc, char** argv) {
  using namespace condop;
  CLI::App app("Trains the conditioning operator on simulated samples.", "pretrain");
  std::string preset = "cpu";
  std::string folder;
  std::optional<std::uint64_t> seed;
  app.add_option("--preset", preset, "smoke, cpu, paper, or a JSON file")->capture_default_str();
  app.add_option("--out", folder, "The run's folder. A run found there is resumed")->required();
  app.add_option("--seed", seed, "Replaces the preset's seed");
  std::string device = "cpu";
  std::string precision = "float32";
  app.add_option("--device", device, "cpu, cuda or cuda:N")->capture_default_str();
  app.add_option("--precision", precision, "float32, tf32 or bf16")->capture_default_str();

  return io::RunProgram(app, argc, argv, [&] {
    const neural::Compute compute = neural::SelectCompute(device, precision);
    const io::Json json = experiments::ReadPreset("pretrain", preset);
    auto settings =
        Naming(preset, [&] { return io::ReadSettings<experiments::PretrainPreset>(json); });
    settings.train.seed = seed.value_or(settings.train.seed);
    const io::Json record = experiments::Pretrain(settings, folder, compute);
    fmt::print("Validation loss fell from {:.4f} to {:.4f}. The model is {}/model.safetensors.\n",
               record["initial_validation_loss"].get<double>(),
               record["validation_loss"].get<double>(), folder);
    return 0;
  });
}
