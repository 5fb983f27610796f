// Mixture density networks trained side by side, each without one fold (cross-validation bagging).
// Each input has a gate with an L1 penalty. The weights kept are a moving average, at the one step
// where the out-of-fold loss of all the networks is least.
#pragma once

#include <functional>
#include <vector>

#include "estimator/learners/mixture_network.h"
#include "estimator/learners/training_set.h"

namespace condop::estimator {

struct NetworkOptions {
  int width = 64;
  int batch = 128;
  int steps = 1200;  // At most.
};

// One for each fold. The first `numbers` features are numbers. `progress` gets the steps so far.
[[nodiscard]] std::vector<MixtureNetwork> FitNetworks(const Matrix& features, Eigen::Index numbers,
                                                      const TrainingSet& set,
                                                      const NetworkOptions& options,
                                                      const std::function<void(int)>& progress);

// The outputs for the first `rows` scored rows, each from the network that did not see it.
// `features` holds just those rows, in the set's order.
[[nodiscard]] Matrix OutOfFold(const std::vector<MixtureNetwork>& networks, const Matrix& features);

// The loss of each of those rows, capped so that no one row decides.
[[nodiscard]] Eigen::ArrayXf OutOfFoldLosses(const std::vector<MixtureNetwork>& networks,
                                             const Matrix& features, const TrainingSet& set);

}  // namespace condop::estimator
