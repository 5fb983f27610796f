// Trains the operator that `condop` ships. The loss is the cross-entropy of held-out rows,
//
//   -E log p(u(x) | v(y)),
//
// in the warped coordinates of estimator/features/feature_spec.h, so that 0 is the score of the
// warp alone.
#pragma once

#include <filesystem>
#include <optional>

#include "estimator/features/feature_spec.h"
#include "estimator/pretrained.h"
#include "experiments/pretraining/simulations.h"
#include "io/json.h"
#include "neural/compute.h"
#include "neural/kernels/architecture.h"
#include "neural/train_options.h"

namespace condop::experiments {

struct PretrainPreset {
  estimator::FeatureSpec recipe;
  kernels::Architecture architecture;  // The recipe sets its channels.
  neural::TrainOptions train;
  int batch = 16;
  int fresh_rows = 3000;
  double smoothing = 0.003;  // The weight, in training only, of a penalty on ripples.
  // A table of n rows weighs (n / 500) to this power in training: less is left to gain from it.
  double size_weight = 0;
  int validation_batches = 16;
  double own_share = 0.8;  // Of the tables in training, when the user brings simulations.

  CONDOP_SETTINGS(PretrainPreset, recipe, architecture, train, batch, fresh_rows, smoothing,
                  size_weight, validation_batches, own_share)
};

struct FineTuning {
  std::optional<estimator::Pretrained> start;  // Its recipe and architecture replace the preset's.
  Simulations simulations;                     // May be empty.
};

// Trains or resumes in `folder`, writes model.safetensors there, and returns the run's record.
io::Json Pretrain(PretrainPreset preset, const std::filesystem::path& folder,
                  const neural::Compute& compute, const FineTuning& tuning = {});

}  // namespace condop::experiments
