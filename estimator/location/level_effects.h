// Random effects: one for each level of a given, or of a pair, under the prior of shrinkage.h.
#pragma once

#include <cstdint>
#include <vector>

#include "estimator/location/shrinkage.h"
#include "estimator/location/term.h"

namespace condop::estimator {

struct LevelEffects {
  struct Level {
    double first = 0;
    double second = 0;
    double effect = 0;
    double variance = 0;
  };

  std::vector<Level> levels;  // In increasing order.
  double new_variance = 0;    // Of the effect of any other level.

  [[nodiscard]] EffectPrior::Posterior At(double first, double second) const;
};

class LevelSmoother {
 public:
  // Neither holds NaN.
  LevelSmoother(const Eigen::ArrayXd& first, const Eigen::ArrayXd& second);

  [[nodiscard]] Eigen::Index levels() const { return std::ssize(keys_); }
  // The responses have mean 0.
  [[nodiscard]] TermFit Fit(const Responses& responses, LevelEffects& effects) const;

 private:
  std::vector<std::pair<double, double>> keys_;
  std::vector<std::int32_t> level_;  // Of each row.
};

}  // namespace condop::estimator
