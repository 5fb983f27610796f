#include "densities/sample_statistics.h"

#include <Eigen/Core>
#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "base/error.h"

namespace condop::densities {

double SortedQuantile(std::span<const double> sorted, double level) {
  Require(!sorted.empty() && level >= 0 && level <= 1, "there is no quantile at {} of {} values",
          level, sorted.size());
  return sorted[std::lround(level * static_cast<double>(sorted.size() - 1))];
}

double RobustSilvermanBandwidth(std::span<const double> sorted) {
  const double robust = (SortedQuantile(sorted, 0.75) - SortedQuantile(sorted, 0.25)) / 1.34;
  const auto n = static_cast<double>(sorted.size());
  const auto values = Eigen::ArrayXd::Map(sorted.data(), std::ssize(sorted)) - sorted[0];
  const double sd = std::sqrt((values - values.mean()).square().sum() / std::max(n - 1, 1.0));
  return 0.9 * (robust > 0 ? std::min(sd, robust) : sd) * std::pow(n, -0.2);
}

double NormalQuantile(double level) {
  using Doubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * level, Doubles());
}

}  // namespace condop::densities
