#include "estimator/operator/earlier_parts.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "estimator/features/spline.h"

namespace condop::estimator {

GridPoint Bend::operator()(GridPoint given) const {
  if (amount == 0) return given;
  const double z = std::clamp((given[0] - centre) / scale, -1e100, 1e100);
  return {z + amount * std::hypot(z, 1), given[1]};
}

void Bend::Validate() const {
  Require(std::isfinite(centre + scale) && scale > 0 && std::abs(amount) < 1,
          "a view's bend is wrong");
}

double LocationSpline::At(const GridPoint& given) const {
  const bool two = axes.size() == 2;
  std::array<SplineTaps, kMaxGridGivens> taps = {SplineTaps{}, SplineTaps{.weight = {1}}};
  double sum = 0;
  for (int a = 0; a < std::ssize(axes); ++a) {
    const Axis& axis = axes[a];
    const double z =
        (std::clamp(given[a], axis.range.lower, axis.range.upper) - axis.centre) / axis.scale;
    const double share =
        (std::asinh(z) - axis.stretched.lower) / (axis.stretched.upper - axis.stretched.lower);
    taps[a] = Spline((1.5 + share * (knots - 3)) / knots, knots);
    sum += z * coefficients[(two ? knots * knots : knots) + a];
  }
  for (int j = 0; j < 4; ++j) {
    for (int k = 0; k < (two ? 4 : 1); ++k) {
      sum += taps[0].weight[j] * taps[1].weight[k] *
             coefficients[taps[0].index[j] * (two ? knots : 1) + taps[1].index[k]];
    }
  }
  return std::clamp(centre + scale * sum, range.lower, range.upper);
}

void LocationSpline::Validate() const {
  Require(!axes.empty() && axes.size() <= kMaxGridGivens && knots > 3 &&
              std::pow(knots, axes.size()) + static_cast<double>(axes.size()) ==
                  static_cast<double>(coefficients.size()),
          "the location's coefficients are wrong");
}

}  // namespace condop::estimator
