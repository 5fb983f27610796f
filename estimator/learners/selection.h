// Finds the givens that only add noise, by the networks' out-of-fold permutation importance.
#pragma once

#include <vector>

#include "estimator/learners/network_ensemble.h"

namespace condop::estimator {

struct Selection {
  // For each given, the rise of the mean loss in nats when its values are shuffled among the rows.
  std::vector<double> importance;
  std::vector<bool> useful;  // Whether that rise is over one standard error.
  double loss = 0;           // The mean out-of-fold loss,
  double gain = 0;           // and its fall when the other givens are held at their centres.
};

// `owners` has the given of each feature.
[[nodiscard]] Selection Select(const std::vector<MixtureNetwork>& networks, const Matrix& features,
                               const std::vector<int>& owners, int givens, const TrainingSet& set);

}  // namespace condop::estimator
