// Training cases for the pretrained operator: one of the tasks of estimator/operator/tasks.h for a
// table from a random process, and held-out rows of the same process to score the answer on.
#pragma once

#include <span>

#include "base/random.h"
#include "estimator/features/feature_spec.h"
#include "experiments/pretraining/simulations.h"
#include "io/arrays/safetensors.h"

namespace condop::experiments {

// Held-out rows are counted on a grid this many times finer than the operator's.
inline constexpr int kTargetRefinement = 4;
[[nodiscard]] inline int GivenRefinement(const estimator::FeatureSpec& recipe) {
  return 4 / recipe.givens;
}

struct Source {
  estimator::FeatureSpec recipe;
  int fresh_rows = 3000;
  // If there are any, this share of the tables is drawn from them.
  std::span<const Simulation> simulations;
  double simulated_share = 1;
};

struct Episode {
  io::FloatArray input;  // [target cells, given cells..., channels].
  // [fine given cells, fine target cells or labels], summing to 1.
  io::FloatArray held_out;
  // If the target is a label, [fine target cells, labels]: each cell's share in each label.
  io::FloatArray label_cells;
  double rows = 0;
};

[[nodiscard]] Episode DrawEpisode(const Source& source, Random& random);

}  // namespace condop::experiments
