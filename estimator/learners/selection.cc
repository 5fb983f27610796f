#include "estimator/learners/selection.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"

namespace condop::estimator {

using Eigen::Index;

Selection Select(const std::vector<MixtureNetwork>& networks, const Matrix& features,
                 const std::vector<int>& owners, int givens, const TrainingSet& set) {
  const Index count = std::min<Index>(set.scored, std::clamp(400'000 / givens, 1000, 4000));
  const auto rows = std::span(set.order).first(count);
  const Matrix own = features(rows, Eigen::placeholders::all);
  const Eigen::ArrayXd shares = set.weights(rows).cast<double>() / set.weights(rows).sum();
  const auto losses = [&](const Matrix& changed) {
    return Eigen::ArrayXd(OutOfFoldLosses(networks, changed, set).cast<double>());
  };
  const Eigen::ArrayXd before = losses(own);

  Selection selection{.importance = std::vector<double>(givens), .loss = (shares * before).sum()};
  std::vector<double> errors(givens);
  ParallelFor(givens, [&](Index given) {
    if (!std::ranges::contains(owners, given)) return;
    // The rows are in random order, so a rotation shuffles them.
    Matrix shuffled = own;
    for (Index f = 0; f < own.cols(); ++f) {
      for (Index i = 0; owners[f] == given && i < count; ++i)
        shuffled(i, f) = own((i + 1) % count, f);
    }
    const Eigen::ArrayXd rise = losses(shuffled) - before;
    selection.importance[given] = (shares * rise).sum();
    errors[given] = std::sqrt((shares * (rise - selection.importance[given])).square().sum());
  });
  for (int given = 0; given < givens; ++given)
    selection.useful.push_back(selection.importance[given] > errors[given]);

  Matrix centred = own;
  for (Index f = 0; f < own.cols(); ++f) {
    if (!selection.useful[owners[f]]) centred.col(f).setZero();
  }
  selection.gain = selection.loss - (shares * losses(centred)).sum();
  return selection;
}

}  // namespace condop::estimator
