#include <fmt/format.h>

#include "base/error.h"
#include "experiments/presets.h"
#include "experiments/pretraining.h"
#include "experiments/run_options.h"
#include "io/program.h"

int main(int argc, char** argv) {
  using namespace condop;
  CLI::App app("Trains the conditioning operator on simulated samples.", "pretrain");
  experiments::RunOptions options;
  options.AddTo(app);

  return io::RunProgram(app, argc, argv, [&] {
    const neural::Compute compute = options.SelectCompute();
    const io::Json json = experiments::ReadPreset("pretrain", options.preset);
    auto settings =
        Naming(options.preset, [&] { return io::ReadSettings<experiments::PretrainPreset>(json); });
    settings.train.seed = options.seed.value_or(settings.train.seed);
    const io::Json record = experiments::Pretrain(settings, options.folder, compute);
    fmt::print("Validation loss fell from {:.4f} to {:.4f}. The model is {}/model.safetensors.\n",
               record["initial_validation_loss"].get<double>(),
               record["validation_loss"].get<double>(), options.folder);
    return 0;
  });
}
