// A smooth centre m(y) of the target. Where the conditional is too narrow for the operator's grid,
// the operator is given x - m(y) instead.
//
// m is a line plus a P-spline (Eilers and Marx, 1996), a tensor product for two givens. It is
// fitted with Cauchy weights, and its penalties by generalised cross-validation.
#pragma once

#include <cstdint>
#include <vector>

#include "estimator/features/binning.h"

namespace condop::estimator {

struct LocationSpline {
  struct Axis {
    double centre = 0;
    double scale = 1;
    operators::Interval range;
    operators::Interval stretched;  // The range, after asinh.
  };

  std::vector<Axis> axes;
  std::int32_t knots = 0;
  double centre = 0;
  double scale = 1;
  operators::Interval range;
  std::vector<double> coefficients;

  // It levels off outside the data.
  [[nodiscard]] double At(const GridPoint& given) const;

  void Validate() const;
};

struct LocationFit {
  LocationSpline spline;
  std::vector<double> leverages;  // Empty if the rows are too many for one to matter.
  // The median size of the residuals, as a share of the target's warped axis.
  double width = 1;

  // x - m(y) for each row of the same samples, each as if that row had been left out of the fit.
  [[nodiscard]] std::vector<double> Residuals(const Samples& samples) const;
};

// `binned` holds the warps of `samples`.
[[nodiscard]] LocationFit FitLocation(const Samples& samples, const BinnedSamples& binned);

// Whether the conditional might be narrow enough for that to help. It costs far less than the fit.
[[nodiscard]] bool MayBeNarrow(const BinnedSamples& binned);

}  // namespace condop::estimator
