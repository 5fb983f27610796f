#include "neural/kernels/basis.h"

#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

namespace condop::kernels {
namespace {

double Midpoint(std::int64_t i, std::int64_t points) {
  return (static_cast<double>(i) + 0.5) / static_cast<double>(points);
}

}  // namespace

AxisTransform MakeAxisTransform(Basis basis, std::int64_t modes, std::int64_t points) {
  AxisTransform transform{.project = std::vector<float>(modes * points),
                          .expand = std::vector<float>(modes * points)};
  for (std::int64_t k = 0; k < modes; ++k) {
    const std::int64_t half_waves = basis == Basis::kCosine ? k : (k + 1) / 2 * 2;
    if (half_waves >= points) break;
    const bool sine = basis == Basis::kFourier && k > 0 && k % 2 == 0;
    for (std::int64_t i = 0; i < points; ++i) {
      const double angle = std::numbers::pi * static_cast<double>(half_waves) * Midpoint(i, points);
      const double value =
          k == 0 ? 1 : std::numbers::sqrt2 * (sine ? std::sin(angle) : std::cos(angle));
      transform.expand[i * modes + k] = static_cast<float>(value);
      transform.project[k * points + i] = static_cast<float>(value / static_cast<double>(points));
    }
  }
  return transform;
}

std::vector<float> Coordinates(const std::vector<std::int64_t>& grid) {
  const std::int64_t axes = std::ssize(grid);
  const auto points = std::reduce(grid.begin(), grid.end(), std::int64_t{1}, std::multiplies());
  std::vector<float> coordinates(points * axes);
  for (std::int64_t point = 0; point < points; ++point) {
    std::int64_t rest = point;
    for (std::int64_t a = axes - 1; a >= 0; --a) {
      coordinates[point * axes + a] = static_cast<float>(Midpoint(rest % grid[a], grid[a]));
      rest /= grid[a];
    }
  }
  return coordinates;
}

}  // namespace condop::kernels
