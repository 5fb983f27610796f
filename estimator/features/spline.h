// Uniform cubic B-splines on [0, 1], one centred on each cell.
#pragma once

#include <array>

namespace condop::estimator {

// The four B-splines that are not zero at u in [0, 1]. Past the ends, coefficients repeat.
struct SplineTaps {
  std::array<int, 4> index;
  std::array<float, 4> weight;
};

[[nodiscard]] SplineTaps Spline(double u, int cells);

}  // namespace condop::estimator
