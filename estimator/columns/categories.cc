#include "estimator/columns/categories.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace condop::estimator {

Categories EncodeCategory(Samples& samples, int axis) {
  Categories result;
  auto& [levels, codes, one_by_one] = result;
  const auto size = [&] { return static_cast<int>(result.levels.size()); };
  std::vector<double>& column = samples.given[axis];
  for (const double value : column) {
    const auto place = std::ranges::lower_bound(levels, value);
    if (place == levels.end() || *place != value) levels.insert(place, value);
    Require(size() <= kMaxGridLevels, "a category may have at most {} levels on a grid",
            kMaxGridLevels);
  }
  for (double& value : column)
    value = static_cast<double>(std::ranges::lower_bound(levels, value) - levels.begin());

  double total = 0;
  for (std::int64_t i = 0; i < samples.size(); ++i) total += samples.Weight(i);
  // Two rows of the middle rank keep a rare level from the ends.
  std::vector<double> weights(size(), 2 * total / samples.EffectiveRows());
  std::vector<double> ranks(size());
  one_by_one = size() >= 30;
  std::vector<double> own;  // Each row's term in its level's rank.
  double below = 0;
  for (std::int64_t first = 0, end = 0; first < samples.size(); first = end) {
    double tied = 0;
    for (; end < samples.size() && samples.target[end] == samples.target[first]; ++end)
      tied += samples.Weight(end);
    for (std::int64_t i = first; i < end; ++i) {
      const auto level = static_cast<std::size_t>(column[i]);
      ranks[level] += samples.Weight(i) * (below + tied / 2 - total / 2);
      if (one_by_one) own.push_back(samples.Weight(i) * (below + tied / 2 - total / 2));
      weights[level] += samples.Weight(i);
    }
    below += tied;
  }

  std::vector<int> order(size());
  std::ranges::iota(order, 0);
  const auto score = [&](int level) { return ranks[level] / weights[level]; };
  std::ranges::stable_sort(order, {}, score);
  codes.resize(size());
  for (int place = 0; place < size(); ++place) {
    // Were tied levels kept apart, a row's own target would decide which of them it went to.
    const bool tied =
        one_by_one && place > 0 && score(order[place]) - score(order[place - 1]) < 1e-9 * total;
    codes[order[place]] = tied ? codes[order[place - 1]] : place;
  }
  for (std::int64_t i = 0; i < samples.size(); ++i) {
    const auto level = static_cast<std::size_t>(column[i]);
    column[i] = codes[level];
    if (!one_by_one) continue;
    const double without = (ranks[level] - own[i]) / (weights[level] - samples.Weight(i));
    auto nearest = std::min(std::ranges::lower_bound(order, without, {}, score), order.end() - 1);
    if (nearest != order.begin() && without - score(nearest[-1]) < score(*nearest) - without)
      --nearest;
    column[i] = codes[*nearest];
  }
  return result;
}

void Categories::Validate() const { Require(levels.size() == codes.size(), "a level has no code"); }

std::optional<double> Categories::Encode(double level) const {
  const auto found = std::ranges::lower_bound(levels, level);
  if (found == levels.end() || *found != level) return std::nullopt;
  return codes[found - levels.begin()];
}

}  // namespace condop::estimator
