// How far a fit is from the truth, bias included, from the rows that its halves did not see.
//
// Let r be a held-out row's residual under a half's fit, 1[x <= q] - P(X <= q) at a quantile q. The
// product of two neighbours' residuals has the half's squared error as its mean, M. The whole's
// probability of the same event differs from the half's by d, and the same product of those has the
// mean S. Since the whole improves on the half by just that much, its own squared error is M - S.
// That holds for a fixed smoother and for a posterior mean alike, and uses nothing of the method.
// The halves' spread about the whole shows S of that error, and misses
//
//   B^2 = M - 2 S.
//
// The measurement is noisy, so B^2 is taken at its posterior mean, under a log-normal prior.
#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <span>

#include "estimator/conditional.h"
#include "estimator/sampling/units.h"

namespace condop::estimator {

// What the halves' spread misses.
struct Bias {
  double ratio = 0;  // B^2 over the mean of d^2.
  double size = 0;   // B, in standard deviations of one row's residual.
};

// Of the CDF, of its increments, and of the point masses.
inline constexpr int kViews = 3;
using Biases = std::array<Bias, kViews>;
using ByView = Eigen::Array<double, kViews, 1>;

// Sums over held-out rows.
struct HalfErrors {
  struct Sum {
    ByView products = ByView::Zero();
    double weight = 0;

    [[nodiscard]] ByView Mean() const { return products / weight; }
  };

  // Of the residuals and of the differences: over pairs of neighbours, and over single rows.
  Sum residual_pairs;
  Sum difference_pairs;
  Sum residuals;
  Sum differences;
  ByView variance = ByView::Zero();  // Of the first sum, by chance.
  int halves = 0;

  HalfErrors& operator+=(const HalfErrors& other);
  [[nodiscard]] Biases Missed(int givens) const;
};

// `half` was fitted without these rows of the samples. Two rows of one unit are not a pair.
[[nodiscard]] HalfErrors MeasureHalf(const Conditional& whole, const Conditional& half,
                                     const Samples& samples, std::span<const std::int64_t> rows,
                                     const Units& units, std::uint64_t seed);

}  // namespace condop::estimator
