// Samples as counts on a grid that is uniform in the warped axes.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <span>
#include <vector>

#include "estimator/warp.h"

namespace condop::estimator {

struct Sample {
  double target = 0;
  double given = 0;

  auto operator<=>(const Sample&) const = default;
};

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
  Warp given;
  Eigen::ArrayXXd counts;  // [target cell, given cell].
  // By-products that callers would otherwise sort again.
  std::vector<double> sorted_target;
  std::vector<double> sorted_given;
};

// Each sample is spread over its two resolutions, so that rounding leaves no comb.
// The order of the samples does not matter. They are finite, and there is at least one.
[[nodiscard]] BinnedSamples Bin(std::vector<Sample> samples, std::int64_t target_cells,
                                std::int64_t given_cells);

}  // namespace condop::estimator
