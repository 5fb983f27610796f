// Parts that only saved fits of formats 1 and 2 hold. They are evaluated, and no longer fitted.
#pragma once

#include <cstdint>
#include <vector>

#include "estimator/features/binning.h"

namespace condop::estimator {

// A view of the first given: y -> z + amount sqrt(z^2 + 1), with z = (y - centre) / scale.
struct Bend {
  double centre = 0;
  double scale = 1;
  double amount = 0;  // 0 leaves the given as it is.

  [[nodiscard]] GridPoint operator()(GridPoint given) const;
  void Validate() const;
};

// A centre of the target: a line plus a P-spline, which is a tensor product for two givens.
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

  [[nodiscard]] double At(const GridPoint& given) const;
  void Validate() const;
};

}  // namespace condop::estimator
