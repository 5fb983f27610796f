// Stacking: weights for several estimates, from their answers on rows that they did not see.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "estimator/learners/matrix.h"

namespace condop::estimator {

// Of the mixture with the greatest weighted likelihood, by EM. `likelihoods` is [rows, members].
[[nodiscard]] std::vector<float> MixingWeights(const Eigen::ArrayXXd& likelihoods,
                                               const Eigen::ArrayXf& weights);

// Non-negative least squares of `target` on the columns, which all estimate it.
[[nodiscard]] std::vector<float> StackingWeights(const Eigen::ArrayXXf& means,
                                                 const Eigen::ArrayXf& target,
                                                 const Eigen::ArrayXf& weights);

// The logarithmic opinion pool of members with masses m_jc on cells of width d_c:
//
//   p_c  proportional to  d_c prod_j (m_jc / d_c)^(w_j).
//
// This gives the logarithms, [members, cells]. Each member first gets a little of their mean, so
// that none has a veto.
[[nodiscard]] Matrix LogDensities(const Matrix& masses, const Eigen::ArrayXf& widths);
[[nodiscard]] Eigen::ArrayXf Pooled(const Matrix& log_densities, const Eigen::ArrayXf& widths,
                                    const std::vector<float>& weights);

// The w >= 0 with the greatest likelihood of each row's cell, under a Gaussian prior about `prior`.
[[nodiscard]] std::vector<float> PoolingWeights(const std::vector<Matrix>& log_densities,
                                                const Eigen::ArrayXf& widths,
                                                const std::vector<Eigen::Index>& cells,
                                                const Eigen::ArrayXf& weights,
                                                const std::vector<float>& prior);

}  // namespace condop::estimator
