// A Gaussian copula of the givens: the normal scores of their ranks are taken as jointly normal.
// It fills in the givens that a query lacks, and tells when a query is far from all the rows.
// Categories are taken as independent of the rest, as are all the givens if they are over 64.
#pragma once

#include <vector>

#include "estimator/samples.h"

namespace condop::estimator {

struct Copula {
  struct Margin {
    std::vector<double> quantiles;  // At even levels. Empty if every value is missing.
    bool category = false;
    // Whether enough rows lack it for the learners to know what that says of the target.
    // In a category one is enough, since it makes a level.
    bool often_missing = false;
  };

  std::vector<Margin> margins;
  std::vector<double> precision;  // Of the scores, [givens, givens]. May be empty.
  double reach = 0;               // Twice the rows' greatest squared Mahalanobis distance.

  // Copies of `point`, with these givens drawn from their distribution given the others. The draws
  // are a fixed Latin hypercube, so answers repeat.
  [[nodiscard]] std::vector<Point> Impute(const Point& point,
                                          const std::vector<int>& unknown) const;
  // Whether the point lies beyond `reach`.
  [[nodiscard]] bool Outlying(const Point& point) const;

  void Validate() const;
};

[[nodiscard]] Copula FitCopula(const Samples& samples, const std::vector<bool>& category);

}  // namespace condop::estimator
