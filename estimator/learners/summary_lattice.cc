#include "estimator/learners/summary_lattice.h"

#include <algorithm>
#include <cmath>

#include "neural/kernels/simd.h"

namespace condop::estimator {
namespace {

constexpr int kLevels = 40;
constexpr int kFewestNodes = 100;
constexpr double kStep = 0.1;  // Of the spread.
// On the target's standard scale. Narrower answers would need many nodes, of many cells.
constexpr double kNarrowest = 0.08;
constexpr double kWidest = 100;
constexpr double kReach = 5;

}  // namespace

SummaryLattice::SummaryLattice(const LogDensitySpline::Reference& locations,
                               const LogDensitySpline::Reference& log_spreads) {
  const operators::Univariate places(locations.nodes, locations.density);
  range_ = {std::max(-kReach, places.Quantile(0.01)), std::min(kReach, places.Quantile(0.99))};
  const double width = range_.upper - range_.lower;
  if (!(width > 1e-9)) return;
  const operators::Univariate warp(log_spreads.nodes, log_spreads.density);
  for (int k = 1; k < kLevels; ++k) {
    const double log_spread = warp.Quantile(static_cast<double>(k) / kLevels);
    if (!(std::exp(log_spread) >= kNarrowest && std::exp(log_spread) < kWidest)) continue;
    const double step = std::min(kStep * std::exp(log_spread), width / kFewestNodes);
    levels_.push_back({log_spread, step, decltype(Level::nodes)(std::lround(width / step) + 2)});
  }
}

Eigen::ArrayXf SummaryLattice::At(const Point& summaries, const Exact& exact) const {
  const auto above = std::ranges::upper_bound(levels_, summaries[1], {}, &Level::log_spread);
  if (above == levels_.begin() || above == levels_.end() ||
      !(summaries[0] >= range_.lower && summaries[0] < range_.upper))
    return exact(summaries);
  const kernels::Simd& simd = kernels::BestSimd();
  Eigen::ArrayXf sum;
  const auto add = [&](const Level& level, double share) {
    const double place = (summaries[0] - range_.lower) / level.step;
    const int below = static_cast<int>(place);
    for (const int node : {below, below + 1}) {
      const Eigen::ArrayXf& logs = level.nodes[node].Get([&] {
        Eigen::ArrayXf masses = exact({range_.lower + node * level.step, level.log_spread});
        simd.log(masses.data(), masses.size());
        return masses;
      });
      if (sum.size() == 0) sum.setZero(logs.size());
      sum += static_cast<float>(share * (1 - std::abs(place - node))) * logs;
    }
  };
  const Level& below = above[-1];
  const double share = (summaries[1] - below.log_spread) / (above->log_spread - below.log_spread);
  add(below, 1 - share);
  add(*above, share);
  sum = (sum - sum.maxCoeff()).max(-60);
  simd.exp(sum.data(), sum.size());
  return sum;
}

}  // namespace condop::estimator
