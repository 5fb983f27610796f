// What one term of an additive model makes of weighted rows.
#pragma once

#include <Eigen/Core>

namespace condop::estimator {

// z_i has the variance sigma^2 / w_i. Each fit estimates sigma.
struct Responses {
  Eigen::ArrayXd values;
  Eigen::ArrayXd weights;  // 0 for a row that the term knows nothing of.
  double rows = 0;         // The effective number.
};

struct TermFit {
  Eigen::ArrayXd fitted;
  Eigen::ArrayXd own;       // What each row's fitted value would lose if that row were left out,
  Eigen::ArrayXd variance;  // and its posterior variance then. Empty if that is negligible.
};

}  // namespace condop::estimator
