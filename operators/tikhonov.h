// From any measure to a smooth function, and operators as maps of measures (sections 5.1 and 5.2 of
// the graph paper). With b_k = sum_j a_j y_j e_k(x_j), in the basis of densities/sobolev.h,
//
//   T(mu) = sum_{k <= K} b_k / (1 + alpha l_k^s) e_k
//
// minimises sum_{k <= K} (c_k - b_k)^2 + alpha |c|_s^2, and is linear in mu (equation 28).
#pragma once

#include <Eigen/Core>
#include <functional>
#include <optional>

#include "densities/sobolev.h"
#include "operators/graph_measure.h"

namespace condop::operators {

class Tikhonov {
 public:
  // By default alpha = 1 / (K l_K^s), so that the filter is within 1 / K of 1 on the modes it
  // keeps.
  Tikhonov(int dimension, Eigen::Index modes, std::optional<double> alpha = {}, double order = 2);

  [[nodiscard]] const densities::SineBasis& basis() const { return basis_; }

  // Those of T(mu), as [channels, k].
  [[nodiscard]] Eigen::MatrixXd Coefficients(const GraphMeasure& mu) const;
  [[nodiscard]] Eigen::MatrixXd operator()(const GraphMeasure& mu,
                                           const Eigen::MatrixXd& at) const {
    return basis_.Evaluate(Coefficients(mu), at);
  }

 private:
  densities::SineBasis basis_;
  Eigen::ArrayXd penalties_;  // alpha l_k^s.
};

// Odd, twice differentiable and within [-L, L]: t up to L / 2, and then a tanh.
[[nodiscard]] double SmoothClip(double t, double level);

// Maps the coefficients of a function to those of its image.
using SpectralOperator = std::function<Eigen::MatrixXd(const Eigen::MatrixXd&)>;

// The function graph transformer of Lemmas 2 and 3, which moves each token of mu by
// (x, y) -> (x, clip(A(T(mu))(x))).
[[nodiscard]] GraphMeasure Represent(const SpectralOperator& a, const Tikhonov& tikhonov,
                                     double level, const GraphMeasure& mu);

}  // namespace condop::operators
