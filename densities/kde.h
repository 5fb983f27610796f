// Gaussian kernel density estimates from n samples z_s in d dimensions:
//
//   p(z) = (1/n) sum_s N(z; z_s, H).
//
// Samples are columns, with the target's coordinates first.
#pragma once

#include <Eigen/Core>

#include "densities/field.h"
#include "densities/gaussian_mixture.h"

namespace condop::densities {

// Silverman's rule: H = (4 / ((d + 2) n))^(2 / (d + 4)) times the sample covariance.
[[nodiscard]] Eigen::MatrixXd SilvermanCovariance(const Eigen::MatrixXd& samples);

// The square roots of its diagonal, for a product kernel.
[[nodiscard]] Eigen::ArrayXd SilvermanBandwidths(const Eigen::MatrixXd& samples);

// The direct estimate, with any H, as the mixture that it is. Each point costs O(n).
[[nodiscard]] GaussianMixture Kde(const Eigen::MatrixXd& samples,
                                  const Eigen::MatrixXd& covariance);

// The same on a grid, many times faster. Terms under 1e-16 of a node's largest are skipped.
[[nodiscard]] LogField LogKde(const Eigen::MatrixXd& samples, const Eigen::MatrixXd& covariance,
                              const Domain& domain);

// The product-kernel estimate after linear binning, with error O((spacing / bandwidth)^2).
// It costs O(n) plus one pass of O(nodes) along each axis for each node. Axes are extended to
// hold samples outside them, and tails are summed as logarithms, so the result is finite.
[[nodiscard]] LogField LogBinnedKde(const Eigen::MatrixXd& samples,
                                    const Eigen::ArrayXd& bandwidths, const Domain& domain);

}  // namespace condop::densities
