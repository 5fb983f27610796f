#include "estimator/location/level_effects.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/sort.h"

namespace condop::estimator {

using Eigen::ArrayXd;
using Eigen::Index;

EffectPrior::Posterior LevelEffects::At(double first, double second) const {
  const auto key = [](const Level& level) { return std::pair(level.first, level.second); };
  const auto found = std::ranges::lower_bound(levels, std::pair(first, second), {}, key);
  if (found == levels.end() || key(*found) != std::pair(first, second)) return {0, new_variance};
  return {found->effect, found->variance};
}

LevelSmoother::LevelSmoother(const ArrayXd& first, const ArrayXd& second) {
  for (Index i = 0; i < first.size(); ++i) keys_.emplace_back(first[i], second[i]);
  ParallelSort(std::span(keys_));
  keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
  keys_.shrink_to_fit();
  for (Index i = 0; i < first.size(); ++i)
    level_.push_back(static_cast<std::int32_t>(
        std::ranges::lower_bound(keys_, std::pair(first[i], second[i])) - keys_.begin()));
}

TermFit LevelSmoother::Fit(const Responses& responses, LevelEffects& effects) const {
  const ArrayXd& z = responses.values;
  const ArrayXd& w = responses.weights;
  TermFit fit{ArrayXd::Zero(z.size()), ArrayXd::Zero(z.size()), ArrayXd::Zero(z.size())};
  effects = {};
  ArrayXd sizes = ArrayXd::Constant(levels(), 1e-12 * w.mean());
  ArrayXd sums = ArrayXd::Zero(levels());
  for (Index i = 0; i < z.size(); ++i) {
    sizes[level_[i]] += w[i];
    sums[level_[i]] += w[i] * z[i];
  }
  const ArrayXd means = sums / sizes;
  const double squares = (w * z.square()).sum();
  const double freedom =
      responses.rows * (1 - static_cast<double>(levels()) / static_cast<double>(z.size()));
  if (levels() < 2 || freedom < 3 || !(squares > 1e-200)) return fit;
  const double noise =
      std::max((w * (z - means(level_)).square()).sum(), 1e-12 * squares) / freedom;

  const EffectPrior prior(means, noise / sizes);
  effects.new_variance = prior.Given(0, 0).variance;
  for (Index j = 0; j < levels(); ++j) {
    const auto [effect, variance] = prior.Given(means[j], sizes[j] / noise);
    effects.levels.push_back({keys_[j].first, keys_[j].second, effect, variance});
  }
  for (Index i = 0; i < z.size(); ++i) {
    const Index j = level_[i];
    const LevelEffects::Level& level = effects.levels[j];
    const double rest = std::max(sizes[j] - w[i], 1e-12 * sizes[j]);
    // In a large level one row moves the estimate so little that its effect moves in proportion.
    const auto [without, variance] =
        w[i] < 0.03 * sizes[j]
            ? EffectPrior::Posterior{level.effect - level.variance * w[i] / noise *
                                                        (z[i] - level.effect) * sizes[j] / rest,
                                     level.variance}
            : prior.Given((sums[j] - w[i] * z[i]) / rest, rest / noise);
    fit.fitted[i] = level.effect;
    fit.own[i] = level.effect - without;
    fit.variance[i] = variance;
  }
  return fit;
}

}  // namespace condop::estimator
