#include "experiments/pretraining/pretraining.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>

#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/parallel.h"
#include "estimator/features/spline.h"
#include "experiments/pretraining/episodes.h"
#include "io/file.h"
#include "neural/neural_operator.h"
#include "neural/ranks.h"
#include "neural/trainer.h"

namespace condop::experiments {
namespace {

// [cells, fine cells]: each B-spline at the fine cells' midpoints.
at::Tensor SplineMatrix(int cells, int refinement) {
  const std::int64_t fine = std::int64_t{cells} * refinement;
  io::FloatArray matrix{{cells, fine}, std::vector<float>(cells * fine)};
  for (int i = 0; i < fine; ++i) {
    const auto taps = estimator::Spline((i + 0.5) / static_cast<double>(fine), cells);
    for (int k = 0; k < 4; ++k) matrix.values[taps.index[k] * fine + i] += taps.weight[k];
  }
  return neural::ToTensor(matrix);
}

// Ripples of a few per cent cost the log score nothing, yet they split regions and spoil plots.
// Third differences ignore a Gaussian of any width, and the logarithm spares true edges.
at::Tensor Roughness(const at::Tensor& coefficients, const at::Tensor& mass) {
  const at::Tensor weights = (mass.slice(0, 1, -2) + mass.slice(0, 2, -1)) / 2;
  return (weights * (coefficients.diff(3, 0).abs() * 10).log1p()).sum();
}

class Loss {
 public:
  Loss(const estimator::FeatureSpec& recipe, const neural::Compute& compute)
      : device_(compute.device),
        two_(recipe.givens == 2),
        target_(SplineMatrix(recipe.target_cells, kTargetRefinement).to(device_)),
        given_(SplineMatrix(recipe.given_cells, GivenRefinement(recipe)).to(device_)) {}

  // `coefficients` is [target cells, given cells...].
  at::Tensor operator()(const at::Tensor& coefficients, const Episode& episode,
                        double smoothing) const {
    const at::Tensor held_out = neural::ToTensor(episode.held_out).to(device_);
    const at::Tensor logits = AlongGivens(coefficients, given_).flatten(1).mT().matmul(target_);
    if (!episode.label_cells.values.empty()) {
      const at::Tensor cells = neural::ToTensor(episode.label_cells).to(device_);
      const at::Tensor ratios = logits.softmax(-1).matmul(cells) / cells.mean(0);
      return -(ratios + 1e-9).log().flatten().dot(held_out.flatten());
    }
    at::Tensor loss =
        -logits.log_softmax(-1).flatten().dot(held_out.flatten()) - std::log(logits.size(-1));
    if (smoothing == 0) return loss;
    at::Tensor mass = target_.matmul(held_out.mT());
    if (two_) mass = mass.unflatten(1, {given_.size(1), given_.size(1)});
    return loss + smoothing * Roughness(coefficients, AlongGivens(mass, given_.mT()));
  }

 private:
  [[nodiscard]] at::Tensor AlongGivens(const at::Tensor& values, const at::Tensor& matrix) const {
    return two_ ? values.matmul(matrix).mT().matmul(matrix).mT() : values.matmul(matrix);
  }

  c10::Device device_;
  bool two_;
  at::Tensor target_;
  at::Tensor given_;
};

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
  const Loss episode_loss(preset.recipe, compute);

  const auto loss = [&](std::uint64_t seed, std::uint64_t index, bool training) {
    const Source source{preset.recipe, preset.fresh_rows,
                        training ? tuning.simulations.training : tuning.simulations.validation,
                        training ? preset.own_share : 1};
    const auto [first, end] = neural::OwnShare(preset.batch);
    const std::int64_t count = end - first;
    std::vector<Episode> episodes(count);
    std::vector<at::Tensor> inputs(count);
    ParallelFor(count, [&](std::int64_t item) {
      Random random{seed, index, static_cast<std::uint64_t>(first + item)};
      episodes[item] = DrawEpisode(source, random);
      inputs[item] = neural::ToTensor(episodes[item].input);
    });
    const at::Tensor input = at::stack(inputs).to(compute.device);
    const std::vector<at::Tensor> coefficients =
        (model.Forward(input).squeeze(-1) + input.select(-1, 0)).unbind();
    std::vector<at::Tensor> losses(count);
    for (std::int64_t item = 0; item < count; ++item) {
      losses[item] =
          episode_loss(coefficients[item], episodes[item], training ? preset.smoothing : 0) *
          std::pow(episodes[item].rows / 500, training ? preset.size_weight : 0);
    }
    return at::stack(losses).mean();
  };
  const auto validation_loss = [&] {
    double sum = 0;
    // The same processes for every run, at indices that no training step reaches.
    for (int i = 0; i < preset.validation_batches; ++i) {
      sum += loss(0, std::numeric_limits<std::uint64_t>::max() - i, false).item<double>();
    }
    return sum / preset.validation_batches;
  };
  io::Json settings = preset;
  settings.erase("train");
  settings["precision"] = neural::PrecisionName(compute);
  if (tuning.start) settings["start_sha256"] = tuning.start->Hash();
  if (!tuning.simulations.training.empty())
    settings["simulations"] = tuning.simulations.fingerprint;
  const neural::TrainSummary summary =
      neural::Train(model.parameters(),
                    {[&](std::int64_t step) { return loss(preset.train.seed, step, true); },
                     validation_loss, settings},
                    preset.train, folder);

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
