#include "estimator/samples.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numbers>
#include <numeric>
#include <tuple>

#include "base/parallel.h"
#include "base/random.h"

namespace condop::estimator {
namespace {

using std::int64_t;

// More would not improve a warp.
constexpr int64_t kMostRepresentatives = 100'000;

void SortRows(Samples& samples) {
  struct Key {
    double target;
    double given;
    int64_t row;
  };
  std::vector<Key> keys(samples.size());
  for (int64_t i = 0; i < samples.size(); ++i)
    keys[i] = {samples.target[i], samples.given[0][i], i};
  const bool more = samples.given.size() > 1 || !samples.weight.empty();
  const auto before = [&](const Key& a, const Key& b) {
    if (a.target != b.target) return a.target < b.target;
    if (a.given != b.given || !more) return a.given < b.given;
    return std::tuple(samples.given.back()[a.row], samples.Weight(a.row)) <
           std::tuple(samples.given.back()[b.row], samples.Weight(b.row));
  };
  // Two halves about the median, so that two cores can share the work.
  const auto middle = keys.begin() + (samples.size() < 20'000 ? 0 : samples.size() / 2);
  if (middle != keys.begin()) std::nth_element(keys.begin(), middle, keys.end(), before);
  ParallelFor(middle == keys.begin() ? 1 : 2, [&](int64_t half) {
    boost::sort::pdqsort_branchless(half == 0 ? middle : keys.begin(),
                                    half == 0 ? keys.end() : middle, before);
  });

  const auto gather = [&](std::vector<double>& column) {
    // The target's own buffer is free until the end.
    std::ranges::transform(keys, samples.target.begin(),
                           [&](const Key& k) { return column[k.row]; });
    column.swap(samples.target);
  };
  if (samples.given.size() > 1) gather(samples.given[1]);
  if (!samples.weight.empty()) gather(samples.weight);
  for (int64_t i = 0; i < samples.size(); ++i) {
    samples.target[i] = keys[i].target + 0.0;  // Turns -0 into 0.
    samples.given[0][i] = keys[i].given + 0.0;
  }
}

}  // namespace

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
  std::iota(places.begin(), places.end(), 0);
  for (int64_t i = 1; i < rows; ++i)
    std::swap(places[i], places[random.Integer(0, static_cast<int>(i))]);
  return places;
}

}  // namespace condop::estimator
