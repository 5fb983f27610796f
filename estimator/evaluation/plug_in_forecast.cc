#include "estimator/evaluation/plug_in_forecast.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "densities/sample_statistics.h"

namespace condop::estimator {

using Eigen::ArrayXd;
using Eigen::Index;

PlugInForecast::PlugInForecast(const Samples& samples, const std::vector<bool>& category,
                               const TargetBins& bins) {
  constexpr Index kMostRows = 5000;
  const Index edges = std::ssize(bins.edges);
  const Index stride = (samples.size() - 1) / kMostRows + 1;
  const Samples few = samples.Where([&](Index i) { return i % stride == 0; });
  const auto bandwidth = [&](const std::vector<double>& column) {
    const Samples known =
        Samples{column, {}, few.weight}.Where([&](Index i) { return !std::isnan(column[i]); });
    if (known.size() == 0) return 0.0;
    // The rule's rate is for one axis, and here there are more.
    return densities::RobustSilvermanBandwidth(known.Representatives(known.target)) *
           std::pow(few.EffectiveRows(), 0.2 - 1 / (5 + static_cast<double>(few.given.size())));
  };
  for (std::size_t a = 0; a < few.given.size(); ++a) {
    given_.emplace_back(ArrayXd::Map(few.given[a].data(), few.size()));
    bandwidths_.push_back(category[a] ? 0 : bandwidth(few.given[a]));
  }
  weights_ = ArrayXd::NullaryExpr(few.size(), [&](Index i) { return few.Weight(i); });
  for (const double x : few.target) bins_.push_back(bins.Locate(x));
  const double scale = std::numbers::sqrt2 * bandwidth(few.target) + 1e-300;
  steps_ = Eigen::MatrixXd::NullaryExpr(edges, edges + 1, [&](Index e, Index k) {
    return std::erfc((bins.medians[k] - bins.edges[e]) / scale) / 2;
  });
}

ArrayXd PlugInForecast::Cdf(const Point& given) const {
  ArrayXd squares = ArrayXd::Zero(weights_.size());
  for (std::size_t a = 0; a < given_.size(); ++a) {
    if (std::isnan(given[a])) continue;
    // A row that lacks the value counts as two bandwidths away.
    squares += given_[a].isNaN().select(
        4, ((given_[a] - given[a]).abs() / (bandwidths_[a] + 1e-300)).min(1e6).square());
  }
  const ArrayXd near = weights_ * ((squares.minCoeff() - squares) / 2).max(-100).exp();
  Eigen::VectorXd mass = Eigen::VectorXd::Zero(steps_.cols());
  for (Index i = 0; i < near.size(); ++i) mass[bins_[i]] += near[i];
  return steps_ * mass / mass.sum();
}

}  // namespace condop::estimator
