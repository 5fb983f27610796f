// Exact conditioning of a joint density on a grid (section 2 of the conditioning paper):
//
//   G*(p)(x, y) = p(x, y) / m_p(y),   Psi*(p, y) = p(., y) / m_p(y),
//   m_p(y) = sum_i w_i p(x_i, y).
//
// Psi*(p, y_j) is column j of G*(p) (Remark E.1). Between nodes the joint is interpolated
// multilinearly and then divided, which is not the same as interpolating G*(p).
// The joint need not have mass 1. Negative or non-finite values are refused, and so is a y whose
// marginal is zero, since no continuous extension exists there.
#pragma once

#include <Eigen/Core>

#include "densities/field.h"
#include "operators/univariate.h"

namespace condop::operators {

// G*. Pass the joint by std::move to reuse its memory.
[[nodiscard]] densities::Field KernelCondition(const densities::Field& joint);
[[nodiscard]] densities::Field KernelCondition(densities::Field&& joint);
[[nodiscard]] densities::LogField KernelCondition(densities::LogField joint);

struct Conditional {
  densities::Grid grid;
  Eigen::ArrayXd density;
  Eigen::ArrayXd log_density;
  double log_marginal;

  // log of (1 + |D| max density) / m_p(y): the local form of Lemma 4.1's constant, by which a
  // small sup-norm error in the joint can grow.
  [[nodiscard]] double LogAmplification() const;
};

// Psi*.
[[nodiscard]] Conditional Condition(const densities::Field& joint, const Eigen::VectorXd& given);
[[nodiscard]] Conditional Condition(const densities::LogField& joint, const Eigen::VectorXd& given);

// One coordinate of the target, for its mean, quantiles, regions and draws. The density is taken
// as linear between the nodes, and as constant over the half cells beyond those of an open rule.
[[nodiscard]] Univariate Coordinate(const Conditional& conditional, Eigen::Index axis = 0);

}  // namespace condop::operators
