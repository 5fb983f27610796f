// The fixed encoding and decoding functions of Definition 3.2, on one axis of the unit cube.
// Both bases are orthonormal in L^2(0, 1):
//
//   cosine:   1, sqrt(2) cos(pi x), sqrt(2) cos(2 pi x), ...
//   Fourier:  1, sqrt(2) cos(2 pi x), sqrt(2) sin(2 pi x), sqrt(2) cos(4 pi x), ...
//
// An axis of n points holds the midpoints x_i = (i + 1/2) / n, each with weight 1 / n.
#pragma once

#include <cstdint>
#include <vector>

namespace condop::kernels {

enum class Basis : std::uint8_t { kCosine, kFourier };

struct AxisTransform {
  std::vector<float> project;  // [modes, points]: phi_k(x_i) / n.
  std::vector<float> expand;   // [points, modes]: phi_k(x_i).
};

// Functions at or above the grid's Nyquist frequency would alias, and are zero instead.
[[nodiscard]] AxisTransform MakeAxisTransform(Basis basis, std::int64_t modes, std::int64_t points);

// The coordinates of a grid's points in C order, as [points, axes].
[[nodiscard]] std::vector<float> Coordinates(const std::vector<std::int64_t>& grid);

}  // namespace condop::kernels
