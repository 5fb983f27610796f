// Training cases for the pretrained operator: a small table from a random world, and fresh rows
// of the same world to score the answer on.
#pragma once

#include <cstdint>

#include "estimator/recipe.h"
#include "io/safetensors.h"

namespace condop::experiments {

// Fresh rows are counted on a grid this many times finer than the operator's, on each axis.
inline constexpr int kRefinement = 4;

struct Episodes {
  io::FloatArray inputs;  // [batch, target cells, given cells, channels].
  io::FloatArray fresh;   // [batch, fine given cells, fine target cells]; each case sums to 1.
};

// Depends only on its arguments.
[[nodiscard]] Episodes DrawEpisodes(const estimator::Recipe& recipe, int batch, int fresh_rows,
                                    std::uint64_t seed, std::uint64_t index);

}  // namespace condop::experiments
