// The shipped operator's p(x | h) for two continuous columns of an ensemble, in the plain frame.
#pragma once

#include <Eigen/Core>

#include "estimator/operator/log_density_spline.h"
#include "operators/univariate.h"

namespace condop::estimator {

// p(x), with no given.
[[nodiscard]] operators::Univariate EnsembleMarginal(const Eigen::ArrayXd& x);

// p(x | given).
[[nodiscard]] LogDensitySpline EnsembleConditional(const Eigen::ArrayXd& x,
                                                   const Eigen::ArrayXd& given);

// Moves each x_i to the same quantile at a new value of the given: F^-1(F(x_i | from_i) | to_i).
[[nodiscard]] Eigen::ArrayXd Transported(const LogDensitySpline& conditional,
                                         const Eigen::ArrayXd& x, const Eigen::ArrayXd& from,
                                         const Eigen::ArrayXd& to);

}  // namespace condop::estimator
