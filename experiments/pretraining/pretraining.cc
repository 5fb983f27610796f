#include "experiments/pretraining/pretraining.h"

#include <ATen/TensorOperators.h>

#include <limits>
#include <vector>

#include "base/error.h"
#include "experiments/harness/ahead.h"
#include "experiments/pretraining/episode_loss.h"
#include "io/file.h"
#include "neural/neural_operator.h"
#include "neural/ranks.h"
#include "neural/trainer.h"

namespace condop::experiments {
namespace {

void Validate(const PretrainPreset& preset, const Simulations& simulations) {
  Require(preset.batch >= 1 && preset.batch <= 4096, "batch must be from 1 to 4,096");
  Require(preset.fresh_rows >= 1 && preset.validation_batches >= 1,
          "fresh_rows and validation_batches must be positive");
  Require(preset.smoothing >= 0, "smoothing must not be negative");
  Require(preset.own_share > 0 && preset.own_share <= 1, "own_share must be above 0 and at most 1");
  Require(std::ssize(preset.architecture.modes) == 1 + preset.recipe.givens,
          "modes must have an entry for the target and for each given");
  Require(simulations.training.empty() || simulations.givens == preset.recipe.givens,
          "the model takes {} given column(s), not {}", preset.recipe.givens, simulations.givens);
}

}  // namespace

io::Json Pretrain(PretrainPreset preset, const std::filesystem::path& folder,
                  const neural::Compute& compute, const FineTuning& tuning) {
  std::optional<kernels::Model> start;
  if (tuning.start) {
    start = kernels::ParseModel(tuning.start->bytes(), kernels::InputKind::kSamples);
    preset.recipe = tuning.start->feature_spec();
    preset.architecture = start->architecture;
  }
  const kernels::InputDescription description = estimator::Describe(preset.recipe);
  Validate(preset, tuning.simulations);
  preset.batch *= neural::Ranks();
  preset.architecture.in_channels = static_cast<int>(description.channels.size());
  preset.architecture.out_channels = 1;

  const neural::NeuralOperator model(preset.architecture, preset.train.seed, compute);
  // Otherwise training starts from the plug-in estimate itself.
  model.parameters().at("projection.weight").detach().zero_();
  if (start) neural::Import(start->weights, model.parameters());
  const EpisodeLoss episode_loss(preset.recipe, compute.device);
  const bool gpu = !compute.device.is_cpu();

  const auto draw = [&](std::uint64_t seed, std::uint64_t index, bool training) {
    const Source source{preset.recipe, preset.fresh_rows,
                        training ? tuning.simulations.training : tuning.simulations.validation,
                        training ? preset.own_share : 1};
    const auto [first, end] = neural::OwnShare(preset.batch);
    const auto episode = [&, first = first](std::int64_t item) {
      Random random{seed, index, static_cast<std::uint64_t>(first + item)};
      return DrawEpisode(source, random);
    };
    return StackEpisodes(preset.recipe, end - first, episode, /*pinned=*/gpu);
  };
  const auto losses = [&](const EpisodeBatch& batch, double smoothing) {
    return episode_loss(model.Forward(batch.input).squeeze(-1) + batch.input.select(-1, 0), batch,
                        smoothing);
  };
  Ahead<EpisodeBatch> batches(
      [&](std::int64_t step) { return draw(preset.train.seed, step, true); }, preset.train.steps,
      gpu);
  const auto training_loss = [&](std::int64_t step) {
    const EpisodeBatch batch = batches.Take(step).To(compute.device);
    return (losses(batch, preset.smoothing) * (batch.rows / 500).pow(preset.size_weight)).mean();
  };
  // A GPU keeps these, as drawing them takes longer than many steps.
  std::vector<EpisodeBatch> kept;
  const auto validation_loss = [&] {
    double sum = 0;
    for (int i = 0; i < preset.validation_batches; ++i) {
      // The same processes for every run, at indices that no training step reaches.
      const std::uint64_t index = std::numeric_limits<std::uint64_t>::max() - i;
      if (gpu && i == std::ssize(kept)) kept.push_back(draw(0, index, false).To(compute.device));
      sum += losses(gpu ? kept[i] : draw(0, index, false), 0).mean().item<double>();
    }
    return sum / preset.validation_batches;
  };
  io::Json settings = preset;
  settings.erase("train");
  settings["precision"] = neural::PrecisionName(compute);
  if (tuning.start) settings["start_sha256"] = tuning.start->Hash();
  if (!tuning.simulations.training.empty())
    settings["simulations"] = tuning.simulations.fingerprint;
  const neural::TrainSummary summary = neural::Train(
      model.parameters(), {training_loss, validation_loss, settings}, preset.train, folder);

  io::Json record = {{"preset", preset},
                     {"initial_validation_loss", summary.initial_validation_loss},
                     {"validation_loss", summary.best_validation_loss},
                     {"step", summary.best_step}};
  if (tuning.start) record["start_sha256"] = tuning.start->Hash();
  if (neural::Rank() != 0) return record;
  io::WriteFile(folder / "model.safetensors",
                kernels::EncodeModel({preset.architecture, description, record,
                                      neural::Export(model.parameters())}));
  return record;
}

}  // namespace condop::experiments
