// Summaries of p(x | y) at very many y, from exact answers at a few: adaptive piecewise Chebyshev
// interpolation in one or two givens.
//
// The queries are halved at medians into boxes. A box is answered exactly at seven Chebyshev points
// along each given. Its interpolant is used only if the terms of the two highest degrees are small
// there, and only for queries at which it also reproduces a cheap, exact guide. The guide shows
// what can hide between the points, such as the effect of one repeated value.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "estimator/operator/tail_balance.h"
#include "estimator/queries.h"

namespace condop::estimator {

// Fewer distinct queries than these are all left for exact answers.
inline constexpr std::size_t kFewestInterpolated = 2000;

// Smooth functions over one box, from which a query's values can be read.
struct Curves {
  struct Curve {
    std::vector<double> values;  // At the box's nodes.
    double tolerance = 0;
  };
  struct Estimate {
    double value = 0;
    double error = 0;  // A cautious guess at the most that it errs.
  };

  std::vector<Curve> curves;
  // From each curve's estimate at a query. False if they leave a value in doubt.
  std::function<bool(std::span<const Estimate>, std::span<double> values)> read;
};

struct Interpolated {
  std::vector<bool> category;  // For each given. Nothing is interpolated across levels.
  std::size_t width = 1;       // The values of one query.
  // Both are called from several threads.
  std::function<Curves(std::span<const Point> nodes)> exact;
  std::function<Anchor(std::span<const double>)> guide;
};

// Fills what it can of `values`, which is [query, width], and returns the other queries. Neither
// the queries' order nor the number of threads changes a bit.
[[nodiscard]] std::vector<std::size_t> Interpolate(const Interpolated& function,
                                                   const Queries& queries,
                                                   std::span<double> values);

}  // namespace condop::estimator
