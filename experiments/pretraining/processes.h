// Random simulators: the prior that the pretrained operator learns from. No real data enters.
// A process needs no closed form, only a way to draw from it.
#pragma once

#include <array>

#include "base/random.h"
#include "experiments/pretraining/joints.h"

namespace condop::experiments {

struct DataGeneratingProcess {
  // The givens are already rounded, as they are when queried; the target is not.
  Draw draw;
  bool rounded = false;  // A table would record the target as a whole number.
  std::array<bool, 2> category = {};
};

// One of joints.h. Then, each by chance: the axes swapped or bent, outliers, a truncated, censored
// or zero-inflated target, heaping, rounding, a discrete target and categories; or a response
// of counts, rare events or amounts.
[[nodiscard]] DataGeneratingProcess RandomProcess(Random& random, int givens);

}  // namespace condop::experiments
