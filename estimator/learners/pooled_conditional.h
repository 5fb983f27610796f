// p(x | y) for any number of givens: the pool of pool.h over three members.
//
//   Networks   the geometric mean of the mixtures of network_ensemble.h.
//   Forest     that of forest.h.
//   Operator   the pretrained operator for two givens, conditioning on two learned summaries: the
//              location, stacked from the means of the networks, the forest and additive_model.h;
//              and the log spread of the networks' answer.
//
// The operator is fitted to out-of-fold summaries, and all weights to out-of-fold answers.
#pragma once

#include <optional>
#include <vector>

#include "estimator/learners/additive_model.h"
#include "estimator/learners/forest.h"
#include "estimator/learners/input_encoder.h"
#include "estimator/learners/mixture_network.h"
#include "estimator/operator/mixture_conditional.h"

namespace condop::estimator {

class PooledConditional {
 public:
  struct State {
    TargetFacts facts;
    TargetGrid grid;
    InputEncoder encoder;  // Of the givens that the networks and the forest use.
    std::vector<MixtureNetwork> networks;
    Forest forest;  // It may have no trees, and is then no member.
    InputEncoder additive_encoder;
    AdditiveModel additive;
    std::vector<float> location_weights;  // Of the networks, the additive model and the forest.
    MixtureConditional summaries;
    std::vector<float> pool_weights;  // Of the networks, the operator and the forest.
    std::vector<float> calibration;   // A factor for each cell, so that point masses add up.
    std::vector<double> importance;   // For each given, as in selection.h.
  };

  // Refuses a state whose parts do not agree.
  explicit PooledConditional(State state);

  // A given may be NaN, for missing.
  [[nodiscard]] operators::Univariate At(const Point& given) const;

  // False for a level of a category that no row had.
  [[nodiscard]] bool Knows(int given, double value) const {
    return state_.additive_encoder.Knows(given, value);
  }

  [[nodiscard]] const State& state() const { return state_; }

 private:
  State state_;
  Eigen::ArrayXf widths_;
  Eigen::ArrayXf centres_;
  KernelSmoother smoother_;
};

// The operator's two givens. `means` are in the order of the location's weights.
[[nodiscard]] Point Summaries(const std::vector<float>& weights, const Eigen::ArrayXf& means,
                              float log_spread);

// The members' masses, in the order of the pool's weights.
[[nodiscard]] Matrix Members(const Eigen::ArrayXf& networks, const Eigen::ArrayXf& from_operator,
                             const std::optional<Eigen::ArrayXf>& forest);

}  // namespace condop::estimator
