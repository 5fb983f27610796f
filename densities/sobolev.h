// The Dirichlet Laplacian on (0, 1)^d, and the spectral Sobolev norms that it defines:
//
//   e_k(x) = prod_i sqrt(2) sin(pi k_i x_i),   l_k = pi^2 |k|^2,   |h|_s^2 = sum_k l_k^s h_k^2.
//
// s may be negative. A Dirac mass has a finite norm for s < -d / 2.
#pragma once

#include <Eigen/Core>

#include "densities/grid.h"

namespace condop::densities {

class SineBasis {
 public:
  // The `count` functions of least eigenvalue, in 1 to 3 dimensions. Ties go in the order of k.
  SineBasis(int dimension, Index count);

  [[nodiscard]] const Eigen::ArrayXd& eigenvalues() const { return eigenvalues_; }

  // sum_j masses_j e_k(x_j), as [channels, k]. Points and masses are columns. For a function, a
  // mass is its value times the quadrature weight.
  [[nodiscard]] Eigen::MatrixXd Coefficients(const Eigen::MatrixXd& points,
                                             const Eigen::MatrixXd& masses) const;
  // sum_k c_k e_k at each point, as [channels, points].
  [[nodiscard]] Eigen::MatrixXd Evaluate(const Eigen::MatrixXd& coefficients,
                                         const Eigen::MatrixXd& points) const;
  [[nodiscard]] double Norm(const Eigen::MatrixXd& coefficients, double order) const;

 private:
  [[nodiscard]] Eigen::VectorXd At(const Eigen::VectorXd& point) const;
  void Check(const Eigen::MatrixXd& coefficients) const;

  Eigen::ArrayXXd indices_;  // [k, axes].
  Eigen::ArrayXd eigenvalues_;
};

}  // namespace condop::densities
