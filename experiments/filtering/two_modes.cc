#include "experiments/filtering/two_modes.h"

#include <algorithm>
#include <cmath>

#include "estimator/filter.h"
#include "experiments/filtering/methods.h"
#include "operators/univariate.h"

namespace condop::experiments {
namespace {

using Eigen::ArrayXd;

constexpr double kObserved = 2.5;
constexpr double kNoise = 0.3;

ArrayXd LogLikelihood(const ArrayXd& x) { return -((x.abs() - kObserved) / kNoise).square() / 2; }

double Distance(ArrayXd x) {
  const ArrayXd nodes = ArrayXd::LinSpaced(2001, -6, 6);
  const ArrayXd density = (LogLikelihood(nodes) - (nodes - 0.5).square() / 8).exp();
  const operators::Univariate exact({nodes.begin(), nodes.end()}, {density.begin(), density.end()});
  std::sort(x.begin(), x.end());
  const auto count = static_cast<double>(x.size());
  const ArrayXd levels = ArrayXd::LinSpaced(x.size(), 0.5, count - 0.5) / count;
  return (x - levels.unaryExpr([&](double p) { return exact.Quantile(p); })).abs().mean();
}

}  // namespace

std::vector<Posterior> TwoModes(int members, std::uint64_t seed) {
  Random random{seed, 2};
  Eigen::MatrixXd prior(members, 2);
  for (auto member : prior.rowwise()) {
    member[0] = 0.5 + 2 * random.Normal();
    member[1] = member[0] * member[0] / 4 + 0.3 * random.Normal();
  }
  const estimator::Observation magnitude{prior.col(0), LogLikelihood};
  std::vector<Posterior> results = {
      {"prior", prior},
      {"condop", estimator::Assimilate(prior, std::span(&magnitude, 1), random)},
      {"enkf", prior}};
  KalmanUpdate(results[2].members, prior.col(0).cwiseAbs(),
               Eigen::RowVectorXd::Constant(1, kObserved), kNoise, random);
  for (Posterior& result : results) result.distance = Distance(result.members.col(0));
  return results;
}

}  // namespace condop::experiments
