#include "estimator/samples.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/random.h"
#include "base/sort.h"

namespace condop::estimator {
namespace {

using std::int64_t;

// More would not improve a warp.
constexpr int64_t kMostRepresentatives = 100'000;

// Missing values come last.
double SortKey(double value) { return std::isnan(value) ? INFINITY : value; }

// Orders rows that agree in the target and the first given.
bool LaterColumnsBefore(const Samples& samples, int64_t i, int64_t j) {
  for (std::size_t a = 1; a < samples.given.size(); ++a) {
    const double first = SortKey(samples.given[a][i]);
    const double second = SortKey(samples.given[a][j]);
    if (first != second) return first < second;
  }
  return samples.Weight(i) < samples.Weight(j);
}

void SortRows(Samples& samples) {
  struct Key {
    double target;
    double given;
    int64_t row;
  };
  const auto key = [&](int64_t i) {
    return Key{samples.target[i], SortKey(samples.given[0][i]), i};
  };
  const auto before = [&](const Key& a, const Key& b) {
    if (a.target != b.target) return a.target < b.target;
    return a.given != b.given ? a.given < b.given : LaterColumnsBefore(samples, a.row, b.row);
  };
  // Turns -0 into 0.
  for (double& value : samples.target) value += 0.0;
  for (std::vector<double>& column : samples.given) {
    CheckInterrupt();
    for (double& value : column) value += 0.0;
  }
  if (std::ranges::is_sorted(std::views::iota(int64_t{0}, samples.size()), before, key)) return;
  std::vector<Key> keys;
  keys.reserve(samples.size());
  for (int64_t i = 0; i < samples.size(); ++i) {
    if (i % 65536 == 0) CheckInterrupt();
    keys.push_back(key(i));
  }
  ParallelSort(std::span(keys), before);

  const auto gather = [&](std::vector<double>& column) {
    CheckInterrupt();
    // The target's own buffer is free until the end.
    std::ranges::transform(keys, samples.target.begin(),
                           [&](const Key& k) { return column[k.row]; });
    column.swap(samples.target);
  };
  std::for_each(samples.given.begin() + 1, samples.given.end(), gather);
  if (!samples.weight.empty()) gather(samples.weight);
  for (int64_t i = 0; i < samples.size(); ++i) {
    samples.target[i] = keys[i].target;
    samples.given[0][i] = std::isinf(keys[i].given) ? NAN : keys[i].given;
  }
}

}  // namespace

void CheckPoint(const Point& point, std::size_t givens, bool gaps) {
  if (point.size() != givens)
    Refuse("there {}, and each needs one value", givens == 1 ? "is one given"
                                                 : givens == 2
                                                     ? "are two givens"
                                                     : fmt::format("are {} givens", givens));
  for (const double value : point)
    Require(std::isfinite(value) || (gaps && std::isnan(value)), "cannot condition on {}", value);
}

Point Samples::Given(int64_t row) const {
  Point point(given.size());
  for (std::size_t a = 0; a < given.size(); ++a) point[a] = given[a][row];
  return point;
}

double Samples::EffectiveRows() const {
  if (weight.empty()) return static_cast<double>(size());
  const double largest = std::ranges::max(weight);
  double sum = 0;
  double squares = 0;
  for (const double w : weight) {
    sum += w / largest;
    squares += (w / largest) * (w / largest);
  }
  return sum * sum / squares;
}

Samples Samples::Where(const std::function<bool(int64_t)>& keep) const {
  std::vector<bool> kept(size());
  int64_t count = 0;
  for (int64_t i = 0; i < size(); ++i) count += (kept[i] = keep(i)) ? 1 : 0;
  const auto select = [&](const std::vector<double>& column) {
    CheckInterrupt();
    std::vector<double> values;
    values.reserve(column.empty() ? 0 : count);
    for (std::size_t i = 0; i < column.size(); ++i) {
      if (kept[i]) values.push_back(column[i]);
    }
    return values;
  };
  Samples result{select(target), {}, select(weight)};
  for (const std::vector<double>& column : given) result.given.push_back(select(column));
  return result;
}

std::vector<double> Samples::Representatives(std::span<const double> column) const {
  std::vector<double> values;
  const int64_t count = std::clamp<int64_t>(std::llround(EffectiveRows()), 2, kMostRepresentatives);
  if (weight.empty() && size() <= count) {
    values.assign(column.begin(), column.end());
  } else {
    const double total =
        weight.empty() ? static_cast<double>(size()) : std::reduce(weight.begin(), weight.end());
    const double step = total / static_cast<double>(count);
    // An irrational start keeps whole-number weights from landing on a boundary.
    double owed = step * (std::numbers::phi - 1);
    for (int64_t i = 0; i < size(); ++i) {
      owed -= Weight(i);
      while (owed < 0) {
        values.push_back(column[i]);
        owed += step;
      }
    }
    // Rows of little weight may lie anywhere, but any other row must be in range.
    if (weight.empty() || std::ranges::min(values) == std::ranges::max(values)) {
      const auto [lowest, highest] = std::ranges::minmax(column);
      values.insert(values.end(), {lowest, highest});
    }
  }
  boost::sort::pdqsort_branchless(values.begin(), values.end());
  return values;
}

Samples Canonical(Samples samples) {
  if (!samples.weight.empty()) {
    const double largest = std::ranges::max(samples.weight);
    // Far smaller weights change no digit, and their squares would underflow.
    const auto counts = [&](double w) { return w / largest > 1e-100; };
    if (!std::ranges::all_of(samples.weight, counts)) {
      samples = samples.Where([&](int64_t i) { return counts(samples.weight[i]); });
    }
    for (double& w : samples.weight) w /= largest;
    if (std::ranges::all_of(samples.weight, [](double w) { return w == 1; })) samples.weight = {};
  }
  SortRows(samples);
  return samples;
}

std::vector<int64_t> Shuffled(int64_t rows, std::uint64_t seed) {
  Random random{seed};
  std::vector<int64_t> places(rows);
  std::ranges::iota(places, 0);
  for (int64_t i = 1; i < rows; ++i) {
    if (i % 65536 == 0) CheckInterrupt();
    std::swap(places[i], places[random.Integer(0, static_cast<int>(i))]);
  }
  return places;
}

}  // namespace condop::estimator
