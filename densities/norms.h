// The norms of the conditioning paper, on a grid.
#pragma once

#include <Eigen/Core>

#include "densities/field.h"

namespace condop::densities {

// max |f|.
[[nodiscard]] double SupNorm(const Field& f);

// sum_ij w_i v_j |f_ij|.
[[nodiscard]] double L1Norm(const Field& f);

// max(sup |f|, |y|), with the Euclidean norm of y: the norm of C(D x E) x E in equation 3.
[[nodiscard]] double ProductNorm(const Field& f, const Eigen::VectorXd& y);

// max(sup |f|, the seminorm of holder.h), the norm of Corollaries 3.9 and 4.5.
[[nodiscard]] double HolderNorm(const Field& f, double alpha);

}  // namespace condop::densities
