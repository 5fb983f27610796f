// The average of a smoothing spline f of a positive given y and one g of its logarithm:
//
//   (1 - w) f(y) + w g(log y),    w / (1 - w) = (E_f / E_g)^(n / 4),
//
// where E is the leave-one-out squared error of n rows. A spline shrinks towards a straight line,
// so f suits a linear trend and g a power law (Box and Tidwell, 1962). The odds are the root of the
// fits' likelihood ratio, as in pseudo-Bayesian model averaging: the ratio itself is too noisy.
#pragma once

#include <optional>

#include "estimator/location/smoothing_spline.h"

namespace condop::estimator {

class TransformedSmoother {
 public:
  // Any other given gets f alone.
  explicit TransformedSmoother(const Eigen::ArrayXd& y);

  // As SplineSmoother's.
  [[nodiscard]] TermFit Fit(const Responses& responses, Curve& curve) const;

 private:
  SplineSmoother plain_;
  std::optional<SplineSmoother> logarithmic_;
};

}  // namespace condop::estimator
