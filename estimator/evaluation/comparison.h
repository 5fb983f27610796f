// Tests whether rows show what their forecasts expected. With weights w that sum to 1, and D the
// mean of the differences d = observed - expected, the variance of D is the greater of
//
//   sum_i w_i^2 v_i    and    G / (G - 1) sum_units (sum_i w_i (d_i - D))^2,
//
// for forecast variances v and G effective units. The first holds when rare events have not
// happened, and the second when the forecasts are too narrow or the rows depend on each other.
#pragma once

#include <cstdint>
#include <span>

#include "estimator/evaluation/findings.h"

namespace condop::estimator {

struct Term {
  std::int64_t unit = 0;
  double weight = 0;
  double observed = 0;
  double expected = 0;
  double variance = 0;
};

// A unit's terms stand together. The p-value is Student's with G - 1 degrees of freedom: of D over
// its error or, for a `share`, of the root of the binomial deviance, which suits rare events.
[[nodiscard]] Comparison Compare(std::span<const Term> terms, bool share);

}  // namespace condop::estimator
