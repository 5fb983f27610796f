#include "estimator/evaluation/folds.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace condop::estimator {
namespace {

using std::int64_t;

constexpr int64_t kFolds = 5;
constexpr int64_t kMostScored = 50'000;
constexpr int64_t kScoredOfMany = 10'000;

// Pairs of blocks take turns. Shorter stretches leak a random walk, and longer ones hold out a
// whole stratum of a table that is sorted by some other column. Groups go largest first to the
// smallest fold.
std::vector<int> FoldsOfUnits(const Units& units, int count) {
  std::vector<int> folds(units.count);
  if (units.split == HoldOut::kOrdered) {
    for (int64_t u = 0; u < units.count; ++u) folds[u] = static_cast<int>(u / 2 % count);
    return folds;
  }
  std::vector<int64_t> rows(units.count);
  for (const std::int32_t unit : units.of_row) ++rows[unit];
  std::vector<int64_t> order(units.count);
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](int64_t u) { return rows[u]; });
  std::vector<int64_t> filled(count);
  for (const int64_t u : order) {
    folds[u] = static_cast<int>(std::ranges::min_element(filled) - filled.begin());
    filled[folds[u]] += rows[u];
  }
  return folds;
}

}  // namespace

Folds AssignFolds(int64_t rows, const Units& units) {
  const bool many = rows > kMostScored;
  Folds folds{static_cast<int>(units.count > 0 ? std::min(kFolds, units.count)
                               : many          ? 1
                                               : kFolds)};
  const std::vector<int> of_unit = FoldsOfUnits(units, folds.count);
  const std::vector<int64_t> places = Shuffled(rows, 0);
  for (int64_t i = 0; i < rows; ++i) {
    const bool scored = !many || places[i] < kScoredOfMany;
    folds.scored.push_back(scored);
    folds.of_row.push_back(static_cast<std::int8_t>(units.count > 0 ? of_unit[units.Of(i)]
                                                    : scored        ? places[i] % folds.count
                                                                    : -1));
  }
  return folds;
}

}  // namespace condop::estimator
