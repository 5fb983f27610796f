#include "estimator/operator/hard_edges.h"

#include <cmath>

namespace condop::estimator {

using Eigen::ArrayXXf;
using Eigen::Index;

ArrayXXf WithHardEdges(ArrayXXf coefficients, const BinnedSamples& binned) {
  constexpr double kPriorOdds = 10;
  const operators::Univariate& reference = binned.target.reference;
  const Index cells = coefficients.rows();
  const Index outer = cells / 16;
  const auto log_totals = [](const ArrayXXf& c) {
    const Eigen::Array<float, 1, Eigen::Dynamic> peaks = c.colwise().maxCoeff();
    return ((c.rowwise() - peaks).max(-40).exp().colwise().sum().log() + peaks)
        .cast<double>()
        .eval();
  };
  for (const bool upper : {false, true}) {
    const auto cell = [&](Index k) { return upper ? cells - 1 - k : k; };
    const auto slope = [&](Index k) {
      return reference.Pdf(
          reference.Quantile((static_cast<double>(cell(k)) + 0.5) / static_cast<double>(cells)));
    };
    // Without a bound the warp ends in a tail, far below that.
    const double end = upper ? reference.density().back() : reference.density().front();
    if (binned.target.labels || !(end > slope(outer) / 10)) continue;
    ArrayXXf level = coefficients;
    for (Index k = 0; k < outer; ++k) {
      const auto jacobian = static_cast<float>(std::log(slope(outer) / slope(k)));
      level.row(cell(k)) = level.row(cell(k)).max(coefficients.row(cell(outer)) + jacobian);
    }
    const double evidence =
        (binned.counts * (level - coefficients).cast<double>()).sum() -
        (binned.counts.colwise().sum() * (log_totals(level) - log_totals(coefficients))).sum();
    if (!std::isfinite(evidence)) continue;
    coefficients +=
        (level - coefficients) * static_cast<float>(1 / (1 + std::exp(-evidence) / kPriorOdds));
  }
  return coefficients;
}

}  // namespace condop::estimator
