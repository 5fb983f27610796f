// Samples as counts on a grid that is uniform in the warped axes.
#pragma once

#include <Eigen/Core>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "estimator/features/warp.h"
#include "estimator/samples.h"

namespace condop::estimator {

inline constexpr int kMaxGridGivens = 2;

// A value of each given of the operator's grid. With one given, the second entry is ignored.
using GridPoint = std::array<double, kMaxGridGivens>;

[[nodiscard]] inline GridPoint GridPointAt(const Samples& samples, std::int64_t row) {
  return {samples.given[0][row], samples.given.back()[row]};
}

// Cells of equal width in the warp. The outer two hold everything beyond them as well.
class Cells {
 public:
  Cells(const Warp& warp, std::int64_t count);

  [[nodiscard]] std::int64_t Locate(double value) const;
  [[nodiscard]] std::int64_t size() const { return std::ssize(edges_) - 1; }
  [[nodiscard]] const std::vector<double>& edges() const { return edges_; }

 private:
  std::vector<double> edges_;
};

struct BinnedSamples {
  Warp target;
  std::vector<Warp> given;
  // [target cell, given cell]. The cells (j, k) of two givens are column j * second_cells() + k.
  Eigen::ArrayXXd counts;

  [[nodiscard]] Eigen::Index second_cells() const {
    return given.size() == 1 ? 1 : std::lround(std::sqrt(counts.cols()));
  }
  // With `factor` times fewer cells on each axis, and counts that sum to `rows`.
  [[nodiscard]] BinnedSamples Pooled(int factor, double rows) const;
};

struct Axes {
  Warp target;
  std::vector<Warp> given;
};

// Sums the weights of `samples`, with `target` in place of their own. Each row is spread over its
// columns' resolutions, so that rounding leaves no comb.
[[nodiscard]] BinnedSamples Bin(std::span<const double> target, const Samples& samples, Axes axes,
                                std::int64_t target_cells, std::int64_t given_cells);

}  // namespace condop::estimator
