#include "estimator/columns/partition.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/error.h"

namespace condop::estimator {
namespace {

using operators::Interval;
using std::int64_t;

constexpr int kFewValues = 20;
constexpr int kFewWholeNumbers = 32;
constexpr int64_t kRare = 5;
// Beside a point mass, whole numbers whose quartiles are more steps apart are amounts.
constexpr double kMostStepsOfCounts = 100;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr std::size_t kMostAtoms = 16;
constexpr std::size_t kMostCuts = 7;

struct Run {
  double value;
  int64_t rows;
};

// Up to `most` runs of equal values, from the start.
std::vector<Run> Runs(std::span<const double> sorted, int64_t most) {
  std::vector<Run> runs;
  for (auto first = sorted.begin(); first != sorted.end() && std::ssize(runs) < most;) {
    const auto end = std::upper_bound(first, sorted.end(), *first);
    runs.push_back({*first, end - first});
    first = end;
  }
  return runs;
}

// The greatest common divisor, or 0 unless all are whole.
double CommonStep(std::span<const double> sorted) {
  int64_t step = 0;
  for (const double value : sorted) {
    if (!(std::abs(value) < 1e15) || value != std::round(value)) return 0;
    if (step != 1) step = std::gcd(step, std::llround(value));
  }
  return static_cast<double>(std::max<int64_t>(step, 1));
}

// Whether the next row will bring no new value. The share of values seen once estimates that chance
// (Good, 1953). Beside a rare count there must be others, which only a rounded density can give.
bool LooksDiscrete(std::span<const double> sorted, bool whole) {
  const std::vector<Run> runs = Runs(sorted, kFewWholeNumbers + 1);
  if (std::ssize(runs) > (whole ? kFewWholeNumbers : kFewValues) || sorted.size() < 2 * runs.size())
    return false;
  if (!whole) return 50 * std::ranges::count(runs, 1, &Run::rows) <= std::ssize(sorted);
  const auto [rarest, commonest] = std::ranges::minmax(runs, {}, &Run::rows);
  return runs.size() <= 2 || rarest.rows > kRare ||
         5 * rarest.rows > std::max(commonest.rows, std::ssize(runs) - 6);
}

// Amounts are not negative, and shares end at 1 or 100. Such a bound is taken if a normal law would
// have put a few rows beyond it: so not if the rows are too few to tell, or fade out before it.
Interval SuggestedBounds(std::span<const double> sorted, bool whole) {
  const auto rows = static_cast<double>(sorted.size());
  const double mean = std::reduce(sorted.begin(), sorted.end()) / rows;
  const double unit = sorted.back() - sorted.front();
  double squares = 0;
  for (const double value : sorted) squares += std::pow((value - mean) / unit, 2);
  const auto missed = [&](double bound) {
    return rows * std::erfc(std::abs(bound - mean) / unit / std::sqrt(2 * squares / rows)) > 3;
  };
  Interval bounds{-kInfinity, kInfinity};
  if (sorted.front() >= 0 && (whole || missed(0))) bounds.lower = 0;
  if (sorted.back() <= 0 && (whole || missed(0))) bounds.upper = 0;
  for (const double top : {1.0, 100.0}) {
    if (sorted.front() >= 0 && sorted.back() <= top && sorted.back() > 0.95 * top && missed(top))
      bounds.upper = top;
  }
  return bounds;
}

// For counts it is the ends of the outermost values' intervals, short of any point masses there.
Interval SupportOfParts(std::span<const double> rest, const std::vector<double>& atoms,
                        Interval bounds, double step) {
  const Interval suggested = SuggestedBounds(rest, step > 0);
  if (atoms.empty() || atoms.front() >= 0) bounds.lower = std::max(bounds.lower, suggested.lower);
  if (atoms.empty() || atoms.back() <= suggested.upper)
    bounds.upper = std::min(bounds.upper, suggested.upper);
  // A point mass at an end is a floor or a ceiling.
  if (!atoms.empty() && atoms.front() < rest.front()) bounds.lower = atoms.front();
  if (!atoms.empty() && atoms.back() > rest.back()) bounds.upper = atoms.back();
  if (step == 0) return bounds;
  bounds = {step * std::ceil(bounds.lower / step), step * std::floor(bounds.upper / step)};
  while (std::ranges::binary_search(atoms, bounds.lower)) bounds.lower += step;
  while (std::ranges::binary_search(atoms, bounds.upper)) bounds.upper -= step;
  return {bounds.lower - step / 2, bounds.upper + step / 2};
}

// Values that are far commoner than rounding explains, as their neighbours show it.
std::vector<double> FindAtoms(std::span<const double> sorted) {
  const int64_t rows = std::ssize(sorted);
  const int64_t least = std::max<int64_t>(4, rows / 200);
  const auto run = [&](int64_t i) { return std::ranges::equal_range(sorted, sorted[i]); };
  std::vector<Run> atoms;
  for (int64_t i = 0; i < rows; i += least) {
    const auto own = run(i);
    if (std::ssize(own) < least || (!atoms.empty() && atoms.back().value == own[0])) continue;
    std::vector<int64_t> around = {1, 1};
    int64_t left = own.begin() - sorted.begin() - 1;
    int64_t right = own.end() - sorted.begin();
    for (int k = 0; k < 4; ++k) {
      if (left >= 0) left -= around.emplace_back(std::ssize(run(left)));
      if (right < rows) right += around.emplace_back(std::ssize(run(right)));
    }
    // The second commonest, since the commonest may be a point mass too.
    std::ranges::sort(around, std::greater());
    const int64_t count = std::ssize(own);
    if (count >= 5 * around[1] + 2 || (4 * count >= rows && count > 3 * around[1]))
      atoms.push_back({own[0], count});
  }
  std::ranges::stable_sort(atoms, std::greater(), &Run::rows);
  std::vector<double> values;
  for (std::size_t k = 0; k < std::min(atoms.size(), kMostAtoms); ++k)
    values.push_back(atoms[k].value);
  std::ranges::sort(values);
  return values;
}

// Where clusters start: after gaps that dwarf the rows on both sides. One grid could not resolve
// such clusters, since it must also span the gap.
std::vector<double> FindClusters(std::span<const double> sorted) {
  constexpr int64_t kFewest = 8;
  constexpr double kFar = 20;
  const int64_t rows = std::ssize(sorted);
  const int64_t side = std::max(kFewest, rows / 20);
  std::vector<double> starts;
  for (int64_t i = kFewest; i + kFewest <= rows && starts.size() < kMostCuts; ++i) {
    const double gap = sorted[i] - sorted[i - 1];
    const double left = sorted[i - 1] - sorted[std::max<int64_t>(0, i - side)];
    const double right = sorted[std::min(rows, i + side) - 1] - sorted[i];
    if (gap <= kFar * std::max(left, right)) continue;
    // Ties have no width, so the next distinct values count as well.
    const auto below = std::ranges::lower_bound(sorted, sorted[i - 1]);
    const auto above = std::ranges::upper_bound(sorted, sorted[i]);
    if (below == sorted.begin() || above == sorted.end()) continue;
    if (gap > kFar * std::max(*below - below[-1], *above - sorted[i])) starts.push_back(sorted[i]);
  }
  return starts;
}

}  // namespace

TargetType TargetTypeNamed(std::string_view name) {
  if (name == "continuous") return TargetType::kContinuous;
  if (name == "discrete") return TargetType::kDiscrete;
  if (name == "count") return TargetType::kCount;
  Require(name == "auto", "the target's type is auto, continuous, discrete or count, not {:?}",
          name);
  return TargetType::kAuto;
}

std::string_view NameOf(TargetType type) {
  return type == TargetType::kAuto       ? "auto"
         : type == TargetType::kDiscrete ? "discrete"
         : type == TargetType::kCount    ? "count"
                                         : "continuous";
}

int LabelOf(std::span<const Segment> segments, double target) {
  const auto next = std::ranges::upper_bound(segments, target, {}, &Segment::lower);
  return std::max(0, static_cast<int>(next - segments.begin()) - 1);
}

Partition Split(std::span<const double> sorted, TargetType type, Interval bounds) {
  Partition partition{.step = type == TargetType::kContinuous ? 0 : CommonStep(sorted)};
  Require(type != TargetType::kCount || partition.step > 0,
          "the target is to be counts, but not all its values are whole numbers");
  if (type == TargetType::kDiscrete ||
      (type != TargetType::kContinuous && LooksDiscrete(sorted, partition.step > 0))) {
    const std::vector<Run> runs = Runs(sorted, kMaxDiscreteValues + 1);
    Require(std::ssize(runs) <= kMaxDiscreteValues,
            "a discrete target may have at most {} distinct values", kMaxDiscreteValues);
    for (const Run& run : runs) partition.segments.push_back({run.value});
    return partition;
  }

  const std::vector<double> atoms =
      type == TargetType::kContinuous ? std::vector<double>() : FindAtoms(sorted);
  std::vector<double> rest;
  if (!atoms.empty()) {
    std::ranges::copy_if(sorted, std::back_inserter(rest),
                         [&](double x) { return !std::ranges::binary_search(atoms, x); });
    sorted = rest;
    if (type == TargetType::kAuto && !rest.empty() &&
        rest[3 * rest.size() / 4] - rest[rest.size() / 4] > kMostStepsOfCounts * partition.step)
      partition.step = 0;
  }
  if (!sorted.empty()) bounds = SupportOfParts(sorted, atoms, bounds, partition.step);
  for (const double value : atoms) partition.segments.push_back({value});

  std::vector<double> ends = FindClusters(sorted);
  ends.push_back(kInfinity);
  auto first = sorted.begin();
  for (const double end : ends) {
    const auto last = std::lower_bound(first, sorted.end(), end);
    if (first == last) continue;
    if (*first == last[-1]) {
      partition.segments.push_back({*first});
    } else {
      const int part = static_cast<int>(partition.parts.size());
      partition.parts.push_back(bounds);
      while (first != last) {
        partition.segments.push_back({*first, part});
        const auto atom = std::ranges::upper_bound(atoms, *first);
        first = atom == atoms.end() ? last : std::lower_bound(first, last, *atom);
      }
    }
    first = last;
  }
  std::ranges::sort(partition.segments, {}, &Segment::lower);
  return partition;
}

}  // namespace condop::estimator
