// The operator's member of the pool depends on two summaries alone, a location m and a log spread
// l. So that rows share its cost, its log masses are kept at the nodes of a lattice, and
// interpolated bilinearly. The levels l are even in the operator's own warp of l, and the nodes of
// a level are exp(l) / 10 apart in m. Along m, that is exact for a normal law. A node is computed
// when a row first needs it, so the answers depend on neither the rows' order nor the threads.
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

  explicit SummaryLattice(const LogDensitySpline::Reference& log_spreads);

  // The masses, up to a factor. `exact` is the same at every call, and also answers beyond the
  // lattice.
  [[nodiscard]] Eigen::ArrayXf At(const Point& summaries, const Exact& exact) const;

 private:
  struct Level {
    double log_spread;
    double step;
    std::vector<Lazy<Eigen::ArrayXf>> nodes;
  };

  std::vector<Level> levels_;
};

}  // namespace condop::estimator
