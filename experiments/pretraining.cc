#include "experiments/pretraining.h"

#include <ATen/TensorOperators.h>

#include <cmath>
#include <limits>

#include "base/error.h"
#include "estimator/spline.h"
#include "experiments/episodes.h"
#include "io/file.h"
#include "neural/neural_operator.h"
#include "neural/trainer.h"

namespace condop::experiments {
namespace {

// [cells, fine cells]: each B-spline at the fine cells' midpoints.
at::Tensor SplineMatrix(int cells) {
  const std::int64_t fine = std::int64_t{cells} * kRefinement;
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
  const at::Tensor weights = (mass.slice(1, 1, -2) + mass.slice(1, 2, -1)) / 2;
  return (weights * (coefficients.diff(3, 1).abs() * 10).log1p()).sum();
}

}  // namespace

io::Json Pretrain(PretrainPreset preset, const std::filesystem::path& folder,
                  const neural::Compute& compute) {
  const kernels::InputDescription description = estimator::Describe(preset.recipe);
  Require(preset.batch >= 1 && preset.batch <= 4096, "batch must be from 1 to 4,096");
  Require(preset.fresh_rows >= 1 && preset.validation_batches >= 1,
          "fresh_rows and validation_batches must be positive");
  Require(preset.smoothing >= 0, "smoothing must not be negative");
  Require(preset.architecture.modes.size() == 2, "modes must have two entries: target and given");
  preset.architecture.in_channels = static_cast<int>(description.channels.size());
  preset.architecture.out_channels = 1;

  const neural::NeuralOperator model(preset.architecture, preset.train.seed, compute);
  // Training starts from the plug-in estimate itself.
  model.parameters().at("projection.weight").detach().zero_();
  const at::Tensor target_spline = SplineMatrix(preset.recipe.target_cells).to(compute.device);
  const at::Tensor given_spline = SplineMatrix(preset.recipe.given_cells).to(compute.device);

  const auto loss = [&](std::uint64_t seed, std::uint64_t index, double smoothing) {
    const Episodes episodes =
        DrawEpisodes(preset.recipe, preset.batch, preset.fresh_rows, seed, index);
    const at::Tensor input = neural::ToTensor(episodes.inputs).to(compute.device);
    const at::Tensor fresh = neural::ToTensor(episodes.fresh).to(compute.device);
    const at::Tensor coefficients = model.Forward(input).squeeze(-1) + input.select(-1, 0);
    const at::Tensor logits = coefficients.matmul(given_spline).mT().matmul(target_spline);
    const at::Tensor score = logits.log_softmax(-1).flatten().dot(fresh.flatten());
    const at::Tensor mass = target_spline.matmul(fresh.mT().matmul(given_spline.mT()));
    return (smoothing * Roughness(coefficients, mass) - score) / preset.batch -
           std::log(logits.size(-1));
  };
  const auto validation_loss = [&] {
    double sum = 0;
    // The same worlds for every run, at indices that no training step reaches.
    for (int i = 0; i < preset.validation_batches; ++i) {
      sum += loss(0, std::numeric_limits<std::uint64_t>::max() - i, 0).item<double>();
    }
    return sum / preset.validation_batches;
  };
  io::Json settings = preset;
  settings.erase("train");
  const neural::TrainSummary summary = neural::Train(
      model.parameters(),
      {[&](std::int64_t step) { return loss(preset.train.seed, step, preset.smoothing); },
       validation_loss, settings},
      preset.train, folder);

  io::Json record = {{"preset", preset},
                     {"initial_validation_loss", summary.initial_validation_loss},
                     {"validation_loss", summary.best_validation_loss},
                     {"step", summary.best_step}};
  io::WriteFile(folder / "model.safetensors",
                kernels::EncodeModel({preset.architecture, description, record,
                                      neural::Export(model.parameters())}));
  return record;
}

}  // namespace condop::experiments
