// Trains the operator that `condop` ships. The loss is the cross-entropy of fresh rows,
//
//   -E log p(u(x) | v(y)),
//
// in the warped coordinates of estimator/recipe.h, so that 0 is the score of the warp alone.
#pragma once

#include <filesystem>

#include "estimator/recipe.h"
#include "io/json.h"
#include "neural/compute.h"
#include "neural/kernels/architecture.h"
#include "neural/train_options.h"

namespace condop::experiments {

struct PretrainPreset {
  estimator::Recipe recipe;
  kernels::Architecture architecture;  // The recipe sets its channels.
  neural::TrainOptions train;
  int batch = 16;
  int fresh_rows = 3000;
  double smoothing = 0.003;  // The weight, in training only, of a penalty on ripples.
  int validation_batches = 16;

  CONDOP_SETTINGS(PretrainPreset, recipe, architecture, train, batch, fresh_rows, smoothing,
                  validation_batches)
};

// Trains or resumes in `folder`, writes model.safetensors there, and returns the run's record.
io::Json Pretrain(PretrainPreset preset, const std::filesystem::path& folder,
                  const neural::Compute& compute);

}  // namespace condop::experiments
