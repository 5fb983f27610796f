// Interpolation of a function known at scattered points. Points are columns.
#pragma once

#include <Eigen/Core>

namespace condop::densities {

// The spline sum_j c_j |z - z_j|^3, plus an affine term. Points are distinct, and at most 8,192.
[[nodiscard]] Eigen::VectorXd InterpolateCubic(const Eigen::MatrixXd& points,
                                               const Eigen::VectorXd& values,
                                               const Eigen::MatrixXd& at);

// The mean of the `count` nearest values, weighted by 1 / distance^2.
[[nodiscard]] Eigen::VectorXd InterpolateNearest(const Eigen::MatrixXd& points,
                                                 const Eigen::VectorXd& values,
                                                 const Eigen::MatrixXd& at, int count);

}  // namespace condop::densities
