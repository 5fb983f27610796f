#include "estimator/evaluation/scorer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "densities/sample_statistics.h"

namespace condop::estimator {

using Eigen::ArrayXd;
using Eigen::Index;

TargetBins::TargetBins(std::span<const double> sorted, int most) {
  auto first = sorted.begin();
  for (int k = 1; k <= most && first != sorted.end(); ++k) {
    auto end = std::ranges::upper_bound(
        sorted, densities::SortedQuantile(sorted, static_cast<double>(k) / most));
    // A common last value gets a bin of its own, as a common first one does.
    if (const auto last = std::ranges::lower_bound(sorted, sorted.back()); k < most && last > first)
      end = std::min(end, last);
    if (end <= first) continue;
    medians.push_back(first[(end - first) / 2]);
    if (end != sorted.end()) edges.push_back(std::midpoint(end[-1], *end));
    first = end;
  }
}

Index TargetBins::Locate(double value) const {
  return std::ranges::lower_bound(edges, value) - edges.begin();
}

Scorer::Scorer(std::span<const double> sorted) : bins_(sorted, 128) {
  for (const double edge : TargetBins(sorted, 32).edges)
    coarse_.push_back(std::min(bins_.Locate(edge), std::ssize(bins_.edges) - 1));
}

Scores Scorer::Score(const ArrayXd& cdf, double x) const {
  // A uniform forecast is mixed in, so that one missed row cannot decide the log score.
  constexpr double kUniformShare = 1e-3;
  const Index bin = bins_.Locate(x);
  const auto above = std::ranges::lower_bound(coarse_, bin);
  const double mass =
      (above == coarse_.end() ? 1 : cdf[*above]) - (above == coarse_.begin() ? 0 : cdf[above[-1]]);
  Scores scores{-std::log(
      std::lerp(std::max(mass, 0.0), 1 / static_cast<double>(coarse_.size() + 1), kUniformShare))};
  for (Index e = 0; e < cdf.size(); ++e) {
    scores.crps +=
        std::pow(cdf[e] - (bin <= e ? 1 : 0), 2) * (bins_.medians[e + 1] - bins_.medians[e]);
  }
  return scores;
}

Scores Scorer::Score(const operators::Univariate& forecast, double x) const {
  const auto cdf = [&](Index e) { return forecast.Cdf(bins_.edges[e]); };
  return Score(ArrayXd(ArrayXd::NullaryExpr(std::ssize(bins_.edges), cdf)), x);
}

}  // namespace condop::estimator
