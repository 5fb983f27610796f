#include "estimator/features/spline.h"

#include <algorithm>
#include <cmath>

namespace condop::estimator {

SplineTaps Spline(double u, int cells) {
  const double position = std::fmin(std::fmax(u, 0), 1) * cells - 0.5;
  const auto t = static_cast<float>(position - std::floor(position));
  const float s = 1 - t;
  SplineTaps taps{.weight = {s * s * s / 6, (4 - 3 * t * t * (1 + s)) / 6,
                             (4 - 3 * s * s * (1 + t)) / 6, t * t * t / 6}};
  for (int k = 0; k < 4; ++k) {
    taps.index[k] = std::clamp(static_cast<int>(std::floor(position)) + k - 1, 0, cells - 1);
  }
  return taps;
}

}  // namespace condop::estimator
