// The operator's member of the pool depends on two summaries alone, a location m and a log spread
// l. So that rows share its cost, its log masses are kept at the nodes of a lattice, and
// interpolated bilinearly. Along m, that is exact for a normal law. The levels l are even in the
// operator's own warp of l. A level's nodes are at most exp(l) / 10 apart in m, and at least 100
// span its range. A node is computed when a row first needs it, so the answers depend on neither
// the rows' order nor the threads.
#pragma once

#include <Eigen/Core>
#include <functional>
#include <vector>

#include "base/lazy.h"
#include "estimator/operator/log_density_spline.h"

namespace condop::estimator {

class SummaryLattice {
 public:
  using Exact = std::function<Eigen::ArrayXf(const Point& summaries)>;

  // From the operator's warps of the two summaries.
  SummaryLattice(const LogDensitySpline::Reference& locations,
                 const LogDensitySpline::Reference& log_spreads);

  // The masses, up to a factor. `exact` is the same at every call, and also answers beyond the
  // lattice.
  [[nodiscard]] Eigen::ArrayXf At(const Point& summaries, const Exact& exact) const;

 private:
  struct Level {
    double log_spread;
    double step;
    std::vector<Lazy<Eigen::ArrayXf>> nodes;
  };

  operators::Interval range_;  // Of m.
  std::vector<Level> levels_;
};

}  // namespace condop::estimator
