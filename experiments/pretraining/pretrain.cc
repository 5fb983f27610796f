#include <fmt/format.h>

#include "base/error.h"
#include "experiments/harness/presets.h"
#include "experiments/harness/run_options.h"
#include "experiments/pretraining/pretraining.h"
#include "io/file.h"
#include "io/terminal/option_values.h"
#include "neural/trainer.h"

int main(int argc, char** argv) {
  using namespace condop;
  CLI::App app("Trains the conditioning operator on simulated samples.", "pretrain");
  experiments::RunOptions options;
  options.AddTo(app);
  std::string from;
  std::string samples;
  std::string target;
  std::string given;
  app.add_option("--from", from, "Start from a model: shipped, or a file");
  CLI::Option* const folder =
      app.add_option("--samples", samples, "A folder of your own simulated tables");
  folder->needs(app.add_option("--target", target, "Their column to describe")->needs(folder));
  folder->needs(
      app.add_option("--given", given, "Their one or two columns to condition on")->needs(folder));

  return experiments::RunTraining(app, argc, argv, [&] {
    const neural::Compute compute = options.SelectCompute();
    if (!from.empty() && app.count("--preset") == 0) options.preset = "fine_tune";
    const io::Json json = experiments::ReadPreset("pretrain", options.preset);
    auto settings = WithContext(
        options.preset, [&] { return io::ReadSettings<experiments::PretrainPreset>(json); });
    // A preset that names no version gets the latest, but a run that has begun keeps its own.
    if (const io::Json::json_pointer version("/recipe/version"); !json.contains(version)) {
      settings.recipe.version =
          neural::StoredObjective(options.folder).value(version, settings.recipe.version);
    }
    settings.train.seed = options.seed.value_or(settings.train.seed);
    experiments::FineTuning tuning;
    if (!samples.empty())
      tuning.simulations = experiments::ReadSimulations(samples, target, io::Words(given));
    if (from == "shipped") {
      tuning.start = estimator::Pretrained::Shipped(samples.empty() ? settings.recipe.givens
                                                                    : tuning.simulations.givens);
    } else if (!from.empty()) {
      io::CheckDistinct("--out", options.folder + "/model.safetensors", from);
      tuning.start = estimator::Pretrained::Load(from);
    }
    const io::Json record = experiments::Pretrain(settings, options.folder, compute, tuning);
    if (neural::Rank() != 0) return 0;
    fmt::print("Validation loss fell from {:.4f} to {:.4f}. The model is {}/model.safetensors.\n",
               record["initial_validation_loss"].get<double>(),
               record["validation_loss"].get<double>(), options.folder);
    return 0;
  });
}
