// Random simulators: the prior that the pretrained operator learns from. No real data enters.
// A world needs no closed form, only a way to draw from it.
#pragma once

#include <functional>

#include "base/random.h"
#include "estimator/binning.h"

namespace condop::experiments {

struct World {
  // The given is already rounded, as it is when queried; the target is not.
  std::function<estimator::Sample(Random&)> draw;
  // The step to which a table would record the target, or 0.
  double target_step = 0;
};

// A Gaussian mixture, or regression branches with varied noise. Then, each by chance: the axes
// swapped or bent, outliers, a truncated, censored or zero-inflated target, heaping and rounding.
[[nodiscard]] World RandomWorld(Random& random);

}  // namespace condop::experiments
