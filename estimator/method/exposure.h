// A mean that is proportional to an exposure e, such as years insured or a population:
//
//   E[x | y, e] = e exp(f(y)),
//
// where f is a surface, fitted by quasi-Poisson regression with the offset log e. The
// distribution's shape is then learned given that mean, and is tilted to have it.
#pragma once

#include <vector>

#include "estimator/location/surface.h"
#include "operators/univariate.h"

namespace condop::estimator {

struct Rate {
  Surface log_rate;
  operators::Interval log_means;  // The range of the rows' own, without the outer few.

  // The last given is the exposure.
  [[nodiscard]] double LogMean(const Point& given) const;
};

struct RateFit {
  Rate rate;
  std::vector<double> log_means;  // Of each row,
  std::vector<double> left_out;   // and as if it had taken no part.
};

// `category` is of the givens before the exposure. That is positive, and the target is not
// negative.
[[nodiscard]] RateFit FitRate(const Samples& samples, const std::vector<bool>& category);

// The law of X stretch, tilted by a power of 1 + x / mean until it has this mean. X >= 0.
[[nodiscard]] operators::Univariate WithMean(const operators::Univariate& p, double stretch,
                                             double mean, operators::Domain domain);

}  // namespace condop::estimator
