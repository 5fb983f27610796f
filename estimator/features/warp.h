// A smooth, increasing map of one column onto (0, 1), so that units, skew and outliers cannot
// collapse the operator's grid. It is the CDF of a reference distribution:
//
//   u(x) = (1/2) mean_k logistic((x - q_k) / w_k) + (1/2) A(x),
//
// where the q_k are quantiles, the w_k follow their spacing, and A is asinh((x - c) / s) over the
// data's range, rescaled and continued by exponential tails. Bounds truncate it,
// and reflect the logistic steps.
#pragma once

#include <limits>
#include <span>

#include "operators/univariate.h"

namespace condop::estimator {

inline constexpr operators::Interval kWholeLine = {-std::numeric_limits<double>::infinity(),
                                                   std::numeric_limits<double>::infinity()};

// What is known of a column, beside its values.
struct Reading {
  operators::Interval bounds = kWholeLine;
  double least_resolution = 0;
  // If positive, the values are labels 0, 1, ..., each standing for an interval of width 1.
  int labels = 0;
  bool standardised = false;  // Whether the values are residuals, of a known location and scale.
};

struct Warp {
  // Cdf is the warp, Pdf its Jacobian and Quantile its inverse.
  operators::Univariate reference;
  // The step that the values seem rounded to. Each stands for an interval this wide.
  double resolution;
  // The data's range, without rows so remote that they are counted as lying in the tails.
  operators::Interval range;
  bool labels;
  bool standardised;
};

// `sorted` is finite, increasing and not empty. The result follows any change of units.
// The reference has at least `pieces` linear pieces.
[[nodiscard]] Warp FitWarp(std::span<const double> sorted, Reading reading = {}, int pieces = 256);

}  // namespace condop::estimator
