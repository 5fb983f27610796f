// Maximum likelihood for a Gaussian mixture, by expectation-maximisation. With r_ks the posterior
// probability that sample z_s came from part k, each step sets
//
//   w_k = mean_s r_ks,   and mu_k, C_k to the mean and covariance of the z_s with weights r_ks.
#pragma once

#include <Eigen/Core>

#include "densities/gaussian_mixture.h"

namespace condop::densities {

// Climbs from `start` until a step gains under `tolerance` nats a sample, or for `max_steps`.
// Samples are columns. A hundredth of a sample keeps each part's starting covariance, so that a
// part with few samples cannot collapse.
[[nodiscard]] GaussianMixture FitMixture(const Eigen::MatrixXd& samples,
                                         const GaussianMixture& start, double tolerance = 1e-7,
                                         int max_steps = 1000);

}  // namespace condop::densities
