// A smooth, increasing map of one column onto (0, 1), so that units, skew and outliers cannot
// collapse the operator's grid. It is the CDF of a reference distribution:
//
//   u(x) = (1/2) mean_k logistic((x - q_k) / w_k) + (1/2) A(x),
//
// where the q_k are quantiles, the w_k follow their spacing, and A is asinh((x - c) / s) over the
// data's range, rescaled and continued by exponential tails.
#pragma once

#include <span>

#include "operators/univariate.h"

namespace condop::estimator {

struct Warp {
  // Cdf is the warp, Pdf its Jacobian and Quantile its inverse.
  operators::Univariate reference;
  // The step that the values seem rounded to. Each stands for an interval this wide.
  double resolution;
  // The data's range, without rows so remote that they are counted as lying in the tails.
  operators::Interval range;
};

// `sorted` is finite, increasing and not empty. The result follows any change of units.
[[nodiscard]] Warp FitWarp(std::span<const double> sorted);

}  // namespace condop::estimator
