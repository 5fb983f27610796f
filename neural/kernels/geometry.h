// An architecture on one grid: the padding, the transforms and the coordinates.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "neural/kernels/architecture.h"

namespace condop::kernels {

struct Geometry {
  Geometry(const Architecture& architecture, std::vector<std::int64_t> axes);

  std::vector<std::int64_t> grid;
  std::vector<std::int64_t> margins;  // Zeros at each end of each axis.
  std::vector<std::int64_t> padded;
  std::vector<AxisTransform> transforms;  // On the padded axes.
  std::vector<float> coordinates;         // [points of the grid, axes].
};

// The grid of an input [batch, grid..., in_channels]. Refuses any other shape.
[[nodiscard]] std::vector<std::int64_t> GridOf(std::size_t axes, int in_channels,
                                               std::span<const std::int64_t> shape);
[[nodiscard]] inline std::vector<std::int64_t> GridOf(const Architecture& architecture,
                                                      std::span<const std::int64_t> shape) {
  return GridOf(architecture.modes.size(), architecture.in_channels, shape);
}

}  // namespace condop::kernels
