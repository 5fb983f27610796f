// Adaptive shrinkage (Stephens, 2017). Estimates b_j ~ N(e_j, v_j) of many effects share the prior
//
//   e_j ~ sum_k pi_k N(0, tau_k^2),   tau_0 = 0,
//
// whose weights maximise the likelihood. So one large effect among many null ones is kept whole.
#pragma once

#include <Eigen/Core>

namespace condop::estimator {

class EffectPrior {
 public:
  struct Posterior {
    double mean = 0;
    double variance = 0;
  };

  // The variances are positive and finite.
  EffectPrior(const Eigen::ArrayXd& estimates, const Eigen::ArrayXd& variances);

  // A precision of 0 gives the prior itself.
  [[nodiscard]] Posterior Given(double estimate, double precision) const;

 private:
  Eigen::ArrayXd variances_;
  Eigen::ArrayXd weights_;
};

}  // namespace condop::estimator
