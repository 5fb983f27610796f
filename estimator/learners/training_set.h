// What every learner is given: features, targets and weights, and the rows to answer out of fold.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "estimator/learners/target_scale.h"

namespace condop::estimator {

struct TrainingSet {
  const TargetScores& target;
  Eigen::ArrayXf weights;  // They sum to the effective number of rows.
  bool weighted = false;
  // All the rows, in random order. The first `scored` are held out in turn, the i-th in the fold
  // i mod `folds`; a large table need not hold out the rest.
  std::vector<Eigen::Index> order;
  Eigen::Index scored = 0;
  int folds = 0;

  [[nodiscard]] Eigen::Index size() const { return std::ssize(order); }
  [[nodiscard]] std::vector<Eigen::Index> HeldOut(int fold) const {
    std::vector<Eigen::Index> rows;
    for (Eigen::Index i = fold; i < scored; i += folds) rows.push_back(order[i]);
    return rows;
  }
  [[nodiscard]] std::vector<Eigen::Index> Kept(int fold) const {
    std::vector<Eigen::Index> rows;
    for (Eigen::Index i = 0; i < size(); ++i) {
      if (i >= scored || i % folds != fold) rows.push_back(order[i]);
    }
    return rows;
  }
};

}  // namespace condop::estimator
