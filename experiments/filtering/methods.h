// Our filter and its two peers, as analyses of lorenz.h.
#pragma once

#include <functional>
#include <string>

#include "experiments/filtering/lorenz.h"

namespace condop::experiments {

// The stochastic ensemble Kalman filter's update, with centred perturbations (Burgers et al.,
// 1998). `predicted` is [member, observation], and the noises are normal and independent.
void KalmanUpdate(Eigen::MatrixXd& members, const Eigen::MatrixXd& predicted,
                  const Eigen::RowVectorXd& observed, double noise, Random& random);

struct Method {
  std::string name;
  std::string settings;            // What tuning chose.
  std::function<Analysis()> make;  // For one run.
};

[[nodiscard]] Method OurFilter();

// Each has the settings with the least error over five runs of `cycles` on seeds of their own.
[[nodiscard]] Method TunedKalman(int members, int cycles);
// The regularised particle filter (Musso et al., 2001): when the effective sample size is low, it
// resamples systematically, and adds noise with a share of the ensemble's covariance.
[[nodiscard]] Method TunedParticles(int members, int cycles);

}  // namespace condop::experiments
