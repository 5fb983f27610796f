#include "neural/kernels/geometry.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace condop::kernels {

Geometry::Geometry(const Architecture& architecture, std::vector<std::int64_t> axes)
    : grid(std::move(axes)), coordinates(Coordinates(grid, architecture.fno() ? 0 : 0.5)) {
  for (std::size_t a = 0; a < grid.size(); ++a) {
    const double share = architecture.padding.empty() ? 0 : architecture.padding[a];
    // Halves round to even, as they do in neuraloperator.
    margins.push_back(std::lrint(share * static_cast<double>(grid[a])));
    padded.push_back(grid[a] + 2 * margins[a]);
    const std::int64_t modes = architecture.StoredModes(a);
    transforms.push_back(!architecture.fno() ? RealTransform(architecture.basis, modes, padded[a])
                         : a + 1 == grid.size() ? HalfSpectrum(modes, padded[a])
                                                : FullSpectrum(modes, padded[a]));
  }
}

std::vector<std::int64_t> GridOf(std::size_t axes, int in_channels,
                                 std::span<const std::int64_t> shape) {
  Require(shape.size() == axes + 2 && shape.back() == in_channels && std::ranges::min(shape) > 0,
          "the input has shape {}, but the operator takes [batch, {} axes, {}]", shape, axes,
          in_channels);
  return {shape.begin() + 1, shape.end() - 1};
}

}  // namespace condop::kernels
