#include "estimator/sampling/units.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/sort.h"
#include "estimator/sampling/row_keys.h"

namespace condop::estimator {
namespace {

using std::int32_t;
using std::int64_t;

// A canonical row, and its place in the table.
struct Placed {
  int32_t place;
  int32_t row;
};

// In the table's order. Rows that were merged share the places of their copies evenly.
std::vector<Placed> Place(const Samples& samples, const RowOrder& order) {
  using Entry = std::pair<std::uint64_t, int32_t>;
  const auto sorted = [](const std::vector<std::uint64_t>& keys) {
    std::vector<Entry> entries;
    entries.reserve(keys.size());
    for (const std::uint64_t key : keys) entries.emplace_back(key, entries.size());
    ParallelSort(std::span(entries));
    return entries;
  };
  const std::vector<Entry> rows = sorted(RowKeys(samples));
  const std::vector<Entry> places = sorted(order.keys);
  std::vector<Placed> placed;
  auto from = places.begin();
  for (auto first = rows.begin(); first != rows.end();) {
    const auto same = [key = first->first](const Entry& entry) { return entry.first == key; };
    const auto end = std::find_if_not(first, rows.end(), same);
    from = std::find_if(from, places.end(), same);
    const int64_t copies = std::find_if_not(from, places.end(), same) - from;
    Require(copies >= end - first, "the order is that of other rows");
    for (auto row = first; row != end; ++row)
      placed.push_back({from[(row - first) * copies / (end - first)].second, row->second});
    first = end;
  }
  ParallelSort(std::span(placed), [](Placed a, Placed b) { return a.place < b.place; });
  return placed;
}

// The table's columns, read in its own order, and the stretches within which it is not sorted.
class Sequence {
 public:
  Sequence(const Samples& samples, const std::vector<Placed>& placed)
      : placed_(placed), starts_(placed.size()), ranks_(placed.size()) {
    for (auto first = samples.target.begin(); first != samples.target.end();) {
      const auto end = std::upper_bound(first, samples.target.end(), *first);
      const int64_t below = first - samples.target.begin();
      std::fill_n(ranks_.begin() + below, end - first, 2 * below + (end - first));
      first = end;
    }
  }

  [[nodiscard]] const std::vector<double>& ranks() const { return ranks_; }

  // Whether the column never rises or never falls in any stretch, or keeps each level together. If
  // so, each of its changes starts a new stretch.
  bool TakeAsKey(const std::vector<double>& column, bool category) {
    CheckInterrupt();
    bool rises = false;
    bool falls = false;
    boost::unordered_flat_set<double> left;
    for (std::size_t i = 1; i < placed_.size(); ++i) {
      const double before = At(column, i - 1);
      const double value = At(column, i);
      if (starts_[i]) left.clear();
      if (starts_[i] || before == value || std::isnan(before + value)) continue;
      (value > before ? rises : falls) = true;
      if (category) left.insert(before);
      if (category ? left.contains(value) : rises && falls) return false;
    }
    for (std::size_t i = 1; i < placed_.size(); ++i) {
      if (!SameValue(At(column, i - 1), At(column, i))) starts_[i] = true;
    }
    return true;
  }

  // The lag-1 correlation of the ranks about their stretch's mean is over 0.1, and beyond chance.
  [[nodiscard]] bool Correlated() const {
    double products = 0;
    double variance = 0;
    double squares = 0;
    for (std::size_t first = 0, end = 1; first < placed_.size(); first = end++) {
      double sum = At(ranks_, first);
      while (end < placed_.size() && !starts_[end]) sum += At(ranks_, end++);
      const double mean = sum / static_cast<double>(end - first);
      for (std::size_t i = first + 1; i < end; ++i) {
        const double product = (At(ranks_, i) - mean) * (At(ranks_, i - 1) - mean);
        products += product;
        variance += product * product;
        squares += std::pow(At(ranks_, i) - mean, 2);
      }
    }
    return products > 0.1 * squares && products > 3.5 * std::sqrt(variance);
  }

  // Whether it often turns, and yet neighbours differ half as much as rows four apart. A sorted
  // column does not turn, and noise about a trend differs as much at any lag.
  [[nodiscard]] bool Wanders(const std::vector<double>& column) const {
    double near = 0;
    double far = 0;
    std::size_t turns = 0;
    for (std::size_t i = 4; i < placed_.size(); ++i) {
      const double one = At(column, i) - At(column, i - 1);
      const double four = At(column, i) - At(column, i - 4);
      if (std::isnan(one + four)) continue;
      near += one * one;
      far += four * four;
      turns += one * (At(column, i - 1) - At(column, i - 2)) < 0 ? 1 : 0;
    }
    return 2 * near < far && 10 * turns > placed_.size();
  }

 private:
  [[nodiscard]] double At(const std::vector<double>& column, std::size_t i) const {
    return column[placed_[i].row];
  }

  const std::vector<Placed>& placed_;
  std::vector<bool> starts_;
  std::vector<double> ranks_;  // Of the target, by canonical row.
};

bool NeighboursDepend(const Samples& samples, const std::vector<bool>& category,
                      const std::vector<Placed>& placed) {
  Sequence sequence(samples, placed);
  // A table that is sorted by time is a series all the same, if the target and another given
  // wander.
  for (std::size_t a = 0; samples.size() >= 50 && a < category.size(); ++a) {
    if (!category[a] && sequence.Wanders(samples.given[a]) && sequence.Wanders(sequence.ranks()))
      return true;
  }
  std::vector<bool> key(category.size());
  for (bool found = true; found;) {
    found = false;
    for (std::size_t a = 0; a < key.size(); ++a) {
      if (!key[a] && sequence.TakeAsKey(samples.given[a], category[a])) found = key[a] = true;
    }
  }
  return !sequence.TakeAsKey(samples.target, /*category=*/false) && sequence.Correlated();
}

}  // namespace

HoldOut HoldOutNamed(std::string_view name) {
  for (const HoldOut split : {HoldOut::kAuto, HoldOut::kRandom, HoldOut::kOrdered}) {
    if (name == NameOf(split)) return split;
  }
  Refuse("the split is auto, random or ordered, not {:?}", name);
}

std::string_view NameOf(HoldOut split) {
  return split == HoldOut::kAuto      ? "auto"
         : split == HoldOut::kRandom  ? "random"
         : split == HoldOut::kOrdered ? "ordered"
                                      : "groups";
}

RowOrder::RowOrder(const Samples& as_given, std::vector<double> groups)
    : groups(std::move(groups)) {
  for (const std::vector<double>& column : as_given.given) {
    Require(std::ssize(column) == as_given.size(), "the target has {} values, but the given has {}",
            as_given.size(), column.size());
  }
  Require(this->groups.empty() || std::ssize(this->groups) == as_given.size(),
          "the target has {} values, but there are {} groups", as_given.size(),
          this->groups.size());
  keys = RowKeys(as_given);
}

Units FindUnits(const Samples& samples, const std::vector<bool>& category, const RowOrder& order,
                HoldOut split) {
  if (split == HoldOut::kAuto && !order.groups.empty()) split = HoldOut::kGroups;
  if (split == HoldOut::kRandom) return {};
  Require(split != HoldOut::kGroups || !order.groups.empty(), "the rows have no groups");
  const std::vector<Placed> placed = Place(samples, order);
  if (split == HoldOut::kAuto && !NeighboursDepend(samples, category, placed)) return {};

  Units units{split == HoldOut::kGroups ? split : HoldOut::kOrdered,
              std::vector<int32_t>(placed.size())};
  if (units.split == HoldOut::kOrdered) {
    units.count = std::min<int64_t>(kBlocks, samples.size());
    for (int64_t i = 0; i < samples.size(); ++i)
      units.of_row[placed[i].row] = static_cast<int32_t>(i * units.count / samples.size());
    return units;
  }
  boost::unordered_flat_map<double, int32_t> numbers;
  for (const auto [place, row] : placed) {
    const double group = order.groups[place] + 0.0;
    const auto next = static_cast<int32_t>(units.count);
    units.of_row[row] = std::isnan(group) ? next : numbers.emplace(group, next).first->second;
    if (units.of_row[row] == next) ++units.count;
  }
  Require(units.count > 1, "every row is in one group, so none can be held out");
  return units;
}

}  // namespace condop::estimator
