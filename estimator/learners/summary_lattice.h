// The operator's member of the pool depends on two summaries alone, a location m and a log spread
// l. For very many rows its log masses are kept at the nodes of a lattice,
//
//   l = j / 20,    m = i exp(l) / 10,
//
// and interpolated bilinearly. Along m, that is exact for a normal law. A node is computed when a
// row first needs it, so the answers depend on neither the rows' order nor the threads.
#pragma once

#include <Eigen/Core>
#include <functional>
#include <vector>

#include "base/lazy.h"
#include "estimator/samples.h"

namespace condop::estimator {

class SummaryLattice {
 public:
  using Exact = std::function<Eigen::ArrayXf(const Point& summaries)>;

  SummaryLattice();

  // The masses, up to a factor. `exact` is the same at every call, and also answers beyond the
  // lattice.
  [[nodiscard]] Eigen::ArrayXf At(const Point& summaries, const Exact& exact) const;

 private:
  std::vector<std::vector<Lazy<Eigen::ArrayXf>>> levels_;
};

}  // namespace condop::estimator
