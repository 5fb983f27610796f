// A locally adaptive cubic smoothing spline. Over the intervals k of length h_k, it minimises
//
//   sum_i w_i (z_i - f(y_i))^2 + sum_k lambda_k h_k^3 integral_k f''(y)^2 dy.
//
// The number of knots and a common lambda maximise the restricted likelihood (REML), from a
// straight line down to a few rows for each knot. Each lambda_k then follows the curvature around
// it, if that raises the likelihood by more than chance would. A James-Stein factor shrinks the
// result.
#pragma once

#include <cstdint>
#include <vector>

#include "estimator/location/term.h"

namespace condop::estimator {

// A cubic Hermite spline. It is 0 if it has no knots, and at NaN.
struct Curve {
  std::vector<double> knots;
  std::vector<double> values;
  std::vector<double> slopes;

  // It levels off outside the knots.
  [[nodiscard]] double At(double y) const;
  [[nodiscard]] double Slope(double y) const;
  void Validate() const;
};

class SplineSmoother {
 public:
  // Rows with NaN take no part.
  explicit SplineSmoother(const Eigen::ArrayXd& y);

  // The responses have mean 0. It takes time in proportion to the rows.
  [[nodiscard]] TermFit Fit(const Responses& responses, Curve& curve) const;

 private:
  double origin_ = 0;
  double length_ = 1;
  std::vector<double> knots_;  // The finest, on [0, 1]. Every fourth of a set makes the next.
  Eigen::ArrayXd places_;      // Of the rows, on [0, 1].
  std::vector<std::int32_t> intervals_;
};

}  // namespace condop::estimator
