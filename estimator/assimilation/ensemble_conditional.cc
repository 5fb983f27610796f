#include "estimator/assimilation/ensemble_conditional.h"

#include "estimator/operator/row_scorer.h"
#include "estimator/operator/tasks.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using operators::Univariate;

LogDensitySpline Fit(const ArrayXd& x, const ArrayXd& given) {
  const Pretrained model = Pretrained::Shipped(1).Unaveraged();
  const Samples rows = Canonical({{x.begin(), x.end()}, {std::vector(given.begin(), given.end())}});
  const std::array<int, 1> levels = {};
  return ApplyOperator(
      {rows.target, {}, rows, GivenWarps(rows, levels), model.feature_spec(), /*finest=*/1}, model);
}

}  // namespace

Univariate EnsembleMarginal(const ArrayXd& x) { return Fit(x, ArrayXd::Zero(x.size())).At({}); }

ArrayXd Transported(const ArrayXd& x, const ArrayXd& from, const ArrayXd& to) {
  const LogDensitySpline spline = Fit(x, from);
  const Univariate warp(spline.state().target.nodes, spline.state().target.density);
  const SplineScorer scorer(spline);
  const auto warped = [&](double given) {
    const Eigen::ArrayXf density = scorer.Density({given});
    const ArrayXd nodes = ArrayXd::LinSpaced(density.size(), 0, 1);
    return Univariate({nodes.begin(), nodes.end()}, {density.begin(), density.end()});
  };
  return ArrayXd::NullaryExpr(x.size(), [&](Eigen::Index i) {
    return warp.Quantile(warped(to[i]).Quantile(warped(from[i]).Cdf(warp.Cdf(x[i]))));
  });
}

}  // namespace condop::estimator
