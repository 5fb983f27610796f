// A Bayesian additive model for the mean of z: a linear term in each feature, and a few bumps in
// each number. Each group of terms has a Gaussian prior, whose variance maximises the marginal
// likelihood (MacKay, 1992). On noisy tables it is often the best estimate of the location.
#pragma once

#include <cstdint>
#include <vector>

#include "estimator/learners/matrix.h"
#include "estimator/learners/training_set.h"

namespace condop::estimator {

struct AdditiveModel {
  std::int32_t curved = 0;  // How many of the first features get bumps.
  Matrix coefficients;      // One column.

  [[nodiscard]] float At(const MatrixRef& features) const;
  void Check(Eigen::Index features) const;
};

struct AdditiveFit {
  AdditiveModel model;
  Eigen::ArrayXf means;  // Leave-one-out, for the scored rows.
};

// `owners` has the given of each feature, and the first `numbers` are numbers.
[[nodiscard]] AdditiveFit FitAdditive(const Matrix& features, Eigen::Index numbers,
                                      const std::vector<int>& owners, const TrainingSet& set);

}  // namespace condop::estimator
