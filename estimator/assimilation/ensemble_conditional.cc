#include "estimator/assimilation/ensemble_conditional.h"

#include <algorithm>

#include "estimator/operator/row_scorer.h"
#include "estimator/operator/tasks.h"

namespace condop::estimator {

using Eigen::ArrayXd;
using operators::Univariate;

LogDensitySpline EnsembleConditional(const ArrayXd& x, const ArrayXd& given) {
  const Pretrained model = Pretrained::Shipped(1).Quick();
  const Samples rows = Canonical({{x.begin(), x.end()}, {std::vector(given.begin(), given.end())}});
  const std::array<int, 1> levels = {};
  return ApplyOperator(
      {rows.target, {}, rows, GivenWarps(rows, levels), model.feature_spec(), /*finest=*/1}, model);
}

Univariate EnsembleMarginal(const ArrayXd& x) {
  return EnsembleConditional(x, ArrayXd::Zero(x.size())).At({});
}

ArrayXd Transported(const LogDensitySpline& conditional, const ArrayXd& x, const ArrayXd& from,
                    const ArrayXd& to) {
  const SplineScorer scorer(conditional);
  const ArrayXd even = ArrayXd::LinSpaced(scorer.Density({}).size(), 0, 1);
  const std::vector<double> nodes(even.begin(), even.end());
  return ArrayXd::NullaryExpr(x.size(), [&](Eigen::Index i) {
    const double level = scorer.Score(scorer.Density({from[i]}), {x[i], x[i]}).below;
    const Eigen::ArrayXf density = scorer.Density({to[i]});
    const Univariate warped(nodes, {density.begin(), density.end()});
    return conditional.UnwarpedTarget(warped.Quantile(std::clamp(level, 1e-7, 1 - 1e-7)));
  });
}

}  // namespace condop::estimator
