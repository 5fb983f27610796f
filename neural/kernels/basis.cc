#include "neural/kernels/basis.h"

#include <cmath>
#include <complex>
#include <numbers>

#include "io/arrays/safetensors.h"

namespace condop::kernels {
namespace {

using std::int64_t;

double Position(int64_t i, double offset, int64_t points) {
  return (static_cast<double>(i) + offset) / static_cast<double>(points);
}

std::complex<double> Wave(int64_t frequency, int64_t i, int64_t points) {
  return std::polar(1.0, 2 * std::numbers::pi * Position(frequency * i % points, 0, points));
}

AxisTransform Zero(int64_t coefficients, int64_t values) {
  return {coefficients, values, std::vector<float>(coefficients * values),
          std::vector<float>(coefficients * values)};
}

// Projection is the transpose of expansion, but for the quadrature weight and `copies`.
void Set(AxisTransform& transform, int64_t k, int64_t i, double value, int64_t points,
         int copies = 1) {
  transform.project[k * transform.values + i] =
      static_cast<float>(value / static_cast<double>(points));
  transform.expand[i * transform.coefficients + k] = static_cast<float>(copies * value);
}

}  // namespace

AxisTransform RealTransform(Basis basis, int64_t modes, int64_t points) {
  AxisTransform transform = Zero(modes, points);
  for (int64_t k = 0; k < modes; ++k) {
    const int64_t half_waves = basis == Basis::kCosine ? k : (k + 1) / 2 * 2;
    if (half_waves >= points) break;
    const bool sine = basis == Basis::kFourier && k > 0 && k % 2 == 0;
    for (int64_t i = 0; i < points; ++i) {
      const double angle =
          std::numbers::pi * static_cast<double>(half_waves) * Position(i, 0.5, points);
      Set(transform, k, i,
          k == 0 ? 1 : std::numbers::sqrt2 * (sine ? std::sin(angle) : std::cos(angle)), points);
    }
  }
  return transform;
}

AxisTransform HalfSpectrum(int64_t modes, int64_t points) {
  AxisTransform transform = Zero(2 * modes, points);
  for (int64_t k = 0; k < modes && 2 * k <= points; ++k) {
    // Each frequency stands for its negative too, unless the two coincide.
    const bool paired = k > 0 && 2 * k < points;
    for (int64_t i = 0; i < points; ++i) {
      const std::complex<double> wave = Wave(k, i, points);
      Set(transform, k, i, wave.real(), points, paired ? 2 : 1);
      if (paired) Set(transform, modes + k, i, -wave.imag(), points, 2);
    }
  }
  return transform;
}

AxisTransform FullSpectrum(int64_t modes, int64_t points) {
  AxisTransform transform = Zero(2 * modes, 2 * points);
  for (int64_t m = 0; m < modes; ++m) {
    const int64_t frequency = m - modes / 2;
    if (frequency < -(points / 2) || frequency > (points - 1) / 2) continue;
    for (int64_t i = 0; i < points; ++i) {
      const std::complex<double> wave = Wave(frequency, i, points);
      Set(transform, m, 2 * i, wave.real(), points);
      Set(transform, m, 2 * i + 1, wave.imag(), points);
      Set(transform, modes + m, 2 * i, -wave.imag(), points);
      Set(transform, modes + m, 2 * i + 1, wave.real(), points);
    }
  }
  return transform;
}

std::vector<float> Coordinates(const std::vector<int64_t>& grid, double offset) {
  const int64_t axes = std::ssize(grid);
  const auto points = io::ElementCount(grid);
  std::vector<float> coordinates(points * axes);
  for (int64_t point = 0; point < points; ++point) {
    int64_t rest = point;
    for (int64_t a = axes - 1; a >= 0; --a) {
      coordinates[point * axes + a] = static_cast<float>(Position(rest % grid[a], offset, grid[a]));
      rest /= grid[a];
    }
  }
  return coordinates;
}

}  // namespace condop::kernels
