// Detail that the operator's grid is too coarse for, which only a large sample can show.
//
// On a finer grid, the observed counts o are compared with the counts e that the answer so far
// expects, in windows of many shapes from wide to narrow. Each multiplies the density by
//
//   ((o + 1) / (e + 1))^g,   g = max(0, 1 - 3 / mean z^2),   z = 2 (sqrt(o + 1) - sqrt(e + 1)),
//
// a local James-Stein rule: chance alone makes the mean of z^2 about 1, and changes nothing.
#pragma once

#include <Eigen/Core>

#include "estimator/features/binning.h"

namespace condop::estimator {

// What to add to `log_density`, which has the shape of the counts and need not be normalised.
// No row may count for more than 1.
[[nodiscard]] Eigen::ArrayXXf Refine(const BinnedSamples& fine, const Eigen::ArrayXXf& log_density,
                                     int factor);

}  // namespace condop::estimator
