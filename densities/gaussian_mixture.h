// Gaussian mixtures in any dimension: p(z) = sum_k w_k N(z; mu_k, C_k).
// With z = (x, y), the conditional is again a mixture (appendix F.2 of the conditioning paper):
//
//   weights      proportional to w_k N(y; mu_y, C_yy),
//   means        mu_x + C_xy C_yy^-1 (y - mu_y),
//   covariances  C_xx - C_xy C_yy^-1 C_yx.
//
// Everything is computed from logarithms, and stays finite far beyond underflow.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "base/random.h"
#include "densities/field.h"

namespace condop::densities {

struct Gaussian {
  Eigen::VectorXd mean;
  Eigen::MatrixXd covariance;
};

class GaussianMixture {
 public:
  // Weights are non-negative, and are normalised here. Covariances are positive definite.
  GaussianMixture(const Eigen::ArrayXd& weights, std::vector<Gaussian> parts);

  [[nodiscard]] Index dimension() const { return parts_.front().mean.size(); }
  [[nodiscard]] Eigen::ArrayXd weights() const;
  [[nodiscard]] const std::vector<Gaussian>& parts() const { return parts_; }

  // Points are columns, here and in the samples.
  [[nodiscard]] Eigen::ArrayXd LogDensity(const Eigen::MatrixXd& points) const;
  [[nodiscard]] Eigen::ArrayXd Density(const Eigen::MatrixXd& points) const;
  [[nodiscard]] Eigen::MatrixXd Sample(Index count, Random& random) const;

  // The distribution of the last `count` coordinates.
  [[nodiscard]] GaussianMixture GivenMarginal(Index count) const;
  // That of the first coordinates, when the last ones equal `given`.
  [[nodiscard]] GaussianMixture Conditional(const Eigen::VectorXd& given) const;

  // log w_k + log N(z; mu_k, C_k), as [part, point].
  [[nodiscard]] Eigen::ArrayXXd LogTerms(const Eigen::MatrixXd& points) const;

 private:
  Eigen::ArrayXd log_weights_;
  std::vector<Gaussian> parts_;
  std::vector<Eigen::MatrixXd> roots_;  // Lower Cholesky factors.
};

[[nodiscard]] LogField LogJoint(const GaussianMixture& mixture, const Domain& domain);

// The closed-form p(x | y), normalised on all of R^m. Conditioning LogJoint normalises on the
// grid's box instead, and differs wherever the conditional reaches outside it.
[[nodiscard]] LogField LogKernel(const GaussianMixture& mixture, const Domain& domain);

// The family of appendix F.2 in the plane: Dirichlet(1) weights, means uniform on (-3, 3),
// standard deviations on (0.3, 1.2) and correlations on (-0.7, 0.7).
[[nodiscard]] GaussianMixture RandomPaperMixture(int parts, Random& random);

}  // namespace condop::densities
