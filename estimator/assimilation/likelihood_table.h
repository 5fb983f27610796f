// An observation's likelihood L, tabulated on t = (h - mean) / deviation finely enough for its
// peaks, however narrow or far they are.
#pragma once

#include <vector>

#include "estimator/assimilation/observation.h"
#include "operators/univariate.h"

namespace condop::estimator {

class LikelihoodTable {
 public:
  // Refuses a likelihood that is infinite, or 0 wherever it was tried.
  LikelihoodTable(const Observation& observation, double mean, double deviation);

  // Bayesian adaptive inflation (Anderson, 2007): exp E[log s | observation], if t is N(0, s^2) and
  // s > 1 has these prior odds, with a tail of s^-2.
  [[nodiscard]] double Inflation(double odds) const;

  // Proportional to L(t) p(t / inflation).
  [[nodiscard]] operators::Univariate Posterior(const operators::Univariate& prior,
                                                double inflation) const;

 private:
  Eigen::ArrayXd nodes_;
  Eigen::ArrayXd logs_;  // The greatest is 0.
};

}  // namespace condop::estimator
