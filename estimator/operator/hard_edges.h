// A density often runs up to a bound undiminished, where the operator expects it to fade. At each
// bound its answer is averaged with one that stays level over the outer cells, by the posterior
// probability of that one given the counts there (Bayesian model averaging).
#pragma once

#include <Eigen/Core>

#include "estimator/features/binning.h"

namespace condop::estimator {

// `coefficients` has the shape of the counts.
[[nodiscard]] Eigen::ArrayXXf WithHardEdges(Eigen::ArrayXXf coefficients,
                                            const BinnedSamples& binned);

}  // namespace condop::estimator
