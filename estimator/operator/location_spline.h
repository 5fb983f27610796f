// A smooth centre m(y) of the target. Where the conditional is too narrow for the operator's grid,
// the operator is given x - m(y) instead.
//
// m is a line plus a penalised cubic spline (Eilers and Marx, 1996), a tensor product for two
// givens. It is fitted with Cauchy weights, and its penalties by generalised cross-validation.
#pragma once

#include <Eigen/Core>
#include <array>
#include <vector>

#include "estimator/features/binning.h"

namespace condop::estimator {

class LocationSpline {
 public:
  // `binned` holds the warps of `samples`.
  LocationSpline(const Samples& samples, const BinnedSamples& binned);

  // It levels off outside the data.
  [[nodiscard]] double At(const Point& given) const;

  // x - m(y) for each row of the same samples, each as if that row had been left out of the fit.
  [[nodiscard]] std::vector<double> Residuals(const Samples& samples) const;

  // The median size of those residuals, as a share of the target's warped axis.
  [[nodiscard]] double width() const { return width_; }

 private:
  struct Axis {
    double centre;
    double scale;
    operators::Interval range;
    operators::Interval stretched;  // The range, after asinh.
  };
  // The basis functions that are not zero at one point.
  struct Terms {
    int size = 0;
    std::array<int, 18> index;
    std::array<double, 18> value;

    [[nodiscard]] double Dot(const Eigen::VectorXd& coefficients) const;
  };

  [[nodiscard]] Terms TermsAt(const Point& given) const;

  std::vector<Axis> axes_;
  int knots_;
  double centre_;
  double scale_;
  operators::Interval range_;
  Eigen::VectorXd coefficients_;
  std::vector<double> leverages_;  // Empty if the rows are too many for one to matter.
  double width_ = 0;
};

// Whether a ridge might be narrow enough to be worth fitting. It costs far less than the fit.
[[nodiscard]] bool MayBeNarrow(const BinnedSamples& binned);

}  // namespace condop::estimator
