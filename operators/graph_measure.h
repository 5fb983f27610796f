// Between functions h on the unit cube and measures on their graphs (section 2 of the graph paper).
// The formulas in this and the related headers are reconstructed; docs/papers/graphs.md says how.
//
//   gamma_h = sum_j a_j delta(x_j, h(x_j))                          Definition 1, on nodes
//   R_eps(mu)(x) = sum_j a_j phi_eps(x - x_j) y_j                   Definition 2
//   S_tau h = phi_tau * (cut h),   cut = phi_tau * 1{dist(., boundary) > 3 tau}   equation 12
//
// where phi_eps(x) is proportional to exp(-1 / (1 - |x / eps|^2)) inside its ball, with mass 1.
// Points are columns, and so are the values at them.
#pragma once

#include <Eigen/Core>

#include "densities/measure.h"

namespace condop::operators {

// Tokens (a_j, x_j, y_j). Nothing forces y to be a function of x.
class GraphMeasure {
 public:
  // The nodes have 1 to 3 coordinates, each in [0, 1].
  GraphMeasure(densities::Measure nodes, Eigen::MatrixXd values);
  // gamma_h. On nodes of equal weight, it is the empirical graph measure of equation 18.
  GraphMeasure(const densities::Measure& nodes, const densities::PointMap& h);

  [[nodiscard]] const densities::Measure& nodes() const { return nodes_; }
  [[nodiscard]] const Eigen::MatrixXd& values() const { return values_; }
  // a_j y_j, which is all that a linear map sees.
  [[nodiscard]] Eigen::MatrixXd Masses() const;
  // As a measure on pairs (x, y).
  [[nodiscard]] densities::Measure Joint() const;

 private:
  densities::Measure nodes_;
  Eigen::MatrixXd values_;
};

// Tokens whose masses are the charges: for the linear maps, the distribution sum_j q_j delta(x_j).
[[nodiscard]] GraphMeasure Diracs(const Eigen::MatrixXd& points, const Eigen::MatrixXd& charges);

// The left inverse of equation 9 before its limit: the masses within `radius`, over the ball's
// volume.
[[nodiscard]] Eigen::MatrixXd LeftInverse(const GraphMeasure& mu, double radius,
                                          const Eigen::MatrixXd& at);

// R_eps. It needs many nodes within eps of each point, and halves h on the boundary.
[[nodiscard]] Eigen::MatrixXd MollifiedInverse(const GraphMeasure& mu, double eps,
                                               const Eigen::MatrixXd& at);

// 0 within 2 tau of the boundary, and 1 beyond 4 tau.
[[nodiscard]] double CutOff(const Eigen::VectorXd& x, double tau);

// S_tau.
[[nodiscard]] Eigen::MatrixXd Regularise(const GraphMeasure& h, double tau,
                                         const Eigen::MatrixXd& at);

}  // namespace condop::operators
