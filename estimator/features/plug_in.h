// Classical estimates of the conditional on the warped grid, which the operator takes as input
// and corrects. Arrays are [target cell, given cell], as in binning.h: `second` is the number of
// cells of a second given, or 1. Bandwidths are fractions of an axis.
#pragma once

#include <Eigen/Core>
#include <vector>

namespace condop::estimator {

struct Bandwidths {
  float target;
  float given;
  float second = 1;
  // Whether the target's kernel is reflected at the axis's ends. Else the estimate sags at a bound.
  bool reflect = false;
};

// log of the kernel estimate K_x C K_y, divided by its marginal, relative to the uniform density.
[[nodiscard]] Eigen::ArrayXXf LogPlugIn(const Eigen::ArrayXXf& counts, Eigen::Index second,
                                        Bandwidths bandwidths);

// Likewise for a normal law about the least-squares plane, in the columns' own units. The edges are
// those of the cells. Far in its tails it falls more slowly.
[[nodiscard]] Eigen::ArrayXXf LogNormalFit(const Eigen::ArrayXXf& counts,
                                           const Eigen::ArrayXd& edges,
                                           const std::vector<Eigen::ArrayXd>& given_edges);

// The target's centre and spread for each given cell.
struct Trend {
  Eigen::ArrayXd centre;
  Eigen::ArrayXd spread;
};

// In warped units: a local linear mean, and a local mean of absolute residuals.
[[nodiscard]] Trend FitTrend(const Eigen::ArrayXXf& counts, Eigen::Index second, float bandwidth);

// Counts of z = (x - centre) / spread. Smoothing them follows a ridge instead of crossing it.
class Aligned {
 public:
  // `edges` are those of the target cells, in the trend's units.
  Aligned(const Eigen::ArrayXXf& counts, const Eigen::ArrayXd& edges, const Trend& trend);

  // As above, with the target's bandwidth a fraction of the z axis.
  [[nodiscard]] Eigen::ArrayXXf LogPlugIn(Eigen::Index second, Bandwidths bandwidths) const;

 private:
  Eigen::ArrayXXd edges_;  // Where the target cells' edges fall among the z cells.
  Eigen::ArrayXXf counts_;
};

}  // namespace condop::estimator
