#include "estimator/location/shrinkage.h"

#include <algorithm>
#include <cmath>

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

constexpr Index kMostScales = 12;
using Scales = Eigen::Array<double, Eigen::Dynamic, 1, 0, kMostScales>;

// Of an estimate under each scale, up to a common factor.
Scales Likelihoods(const Scales& variances, double estimate, double precision) {
  const Scales shares = (1 + variances * precision).inverse();
  const Scales exponents = estimate * estimate * precision / 2 * shares;
  return shares.sqrt() * (exponents.minCoeff() - exponents).max(-300).exp();
}

}  // namespace

EffectPrior::EffectPrior(const ArrayXd& estimates, const ArrayXd& variances) {
  // Effects in favour of 0, so that a few levels of pure noise get none.
  constexpr double kNull = 1;
  const double least = variances.minCoeff() / 2;
  const double most = std::max(2 * least, estimates.square().maxCoeff());
  const auto count =
      std::min<Index>(kMostScales - 1, 2 + static_cast<Index>(std::log2(most / least) / 2));
  variances_ = ArrayXd::Zero(count + 1);
  variances_.tail(count) = ArrayXd::LinSpaced(count, std::log(least), std::log(most)).exp();

  Eigen::MatrixXd likelihoods(estimates.size(), count + 1);
  for (Index j = 0; j < estimates.size(); ++j)
    likelihoods.row(j) = Likelihoods(variances_, estimates[j], 1 / variances[j]).transpose();
  weights_ = ArrayXd::Constant(count + 1, 0.5 / static_cast<double>(count));
  weights_[0] = 0.5;
  for (int iteration = 0; iteration < 40; ++iteration) {
    weights_ *=
        (likelihoods.transpose() * (likelihoods * weights_.matrix()).cwiseInverse()).array();
    weights_[0] += kNull;
    weights_ = weights_ / weights_.sum() + 1e-12;
  }
}

EffectPrior::Posterior EffectPrior::Given(double estimate, double precision) const {
  Scales shares = weights_ * Likelihoods(variances_, estimate, precision);
  shares /= shares.sum();
  const Scales variances = variances_ / (1 + variances_ * precision);
  const Scales means = variances * precision * estimate;
  const double mean = (shares * means).sum();
  return {mean, (shares * (variances + (means - mean).square())).sum()};
}

}  // namespace condop::estimator
