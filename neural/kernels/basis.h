// The fixed encoding and decoding functions of Definition 3.2 on one axis of the unit cube, as a
// pair of real matrices. The real bases are orthonormal in L^2(0, 1):
//
//   cosine:   1, sqrt(2) cos(pi x), sqrt(2) cos(2 pi x), ...
//   Fourier:  1, sqrt(2) cos(2 pi x), sqrt(2) sin(2 pi x), sqrt(2) cos(4 pi x), ...
//
// and an axis of n points holds the midpoints (i + 1/2) / n, each with weight 1 / n.
// The FNO's basis is exp(2 pi i k x) on the points i / n: a truncated discrete Fourier transform.
#pragma once

#include <cstdint>
#include <vector>

namespace condop::kernels {

enum class Basis : std::uint8_t { kCosine, kFourier };

struct AxisTransform {
  std::int64_t coefficients;
  std::int64_t values;
  std::vector<float> project;  // [coefficients, values].
  std::vector<float> expand;   // [values, coefficients].
};

// Functions at or above the grid's Nyquist frequency would alias, and are zero instead.
[[nodiscard]] AxisTransform RealTransform(Basis basis, std::int64_t modes, std::int64_t points);

// For the last axis: real values, and the frequencies 0, ..., modes - 1. Coefficients are all the
// real parts, then all the imaginary ones. Frequencies that the grid lacks are zero.
[[nodiscard]] AxisTransform HalfSpectrum(std::int64_t modes, std::int64_t points);

// For the other axes: complex values, each a real then an imaginary part, and `modes`
// frequencies from -(modes / 2) up. Coefficients are laid out as above.
[[nodiscard]] AxisTransform FullSpectrum(std::int64_t modes, std::int64_t points);

// (i + offset) / n along each axis, for a grid's points in C order, as [points, axes].
[[nodiscard]] std::vector<float> Coordinates(const std::vector<std::int64_t>& grid, double offset);

}  // namespace condop::kernels
