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

bool Whole(const std::vector<Run>& runs) {
  return std::ranges::all_of(runs, [](Run run) {
    return std::abs(run.value) < 1e15 && run.value == std::round(run.value);
  });
}

// The share of values seen once estimates the chance of a new one (Good, 1953). Whole numbers may
// have more, since their unseen values can be filled in.
bool LooksDiscrete(std::span<const double> sorted) {
  const std::vector<Run> runs = Runs(sorted, kFewWholeNumbers + 1);
  const int64_t singles = std::ranges::count(runs, 1, &Run::rows);
  const bool whole = Whole(runs);
  return std::ssize(runs) <= (whole ? kFewWholeNumbers : kFewValues) &&
         sorted.size() >= 2 * runs.size() && singles * (whole ? 5 : 50) <= std::ssize(sorted);
}

// The values seen and, among whole numbers, those beside a rare one: the next row may bring them.
std::vector<double> Support(const std::vector<Run>& runs, Interval bounds) {
  int64_t step = 0;
  if (Whole(runs)) {
    for (const Run& run : runs) step = std::gcd(step, std::llround(run.value - runs[0].value));
  }
  if (runs[0].value >= 0) bounds.lower = std::max(bounds.lower, 0.0);
  if (runs.back().value <= 0) bounds.upper = std::min(bounds.upper, 0.0);
  const int64_t commonest = std::ranges::max(runs, {}, &Run::rows).rows;
  const int64_t reach = std::min<int64_t>(std::ssize(runs) / 4 + 1, 8);
  std::vector<double> values;
  for (const auto& [value, rows] : runs) {
    const bool rare = rows <= 3 && 5 * rows <= std::max<int64_t>(commonest, std::ssize(runs) - 6);
    for (int64_t k = rare ? -reach : 0; k <= (rare ? reach : 0); ++k) {
      const double near = value + static_cast<double>(k * step);
      if (near >= bounds.lower && near <= bounds.upper) values.push_back(near);
    }
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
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

int Partition::Label(double target) const {
  const auto next = std::ranges::upper_bound(segments, target, {}, &Segment::lower);
  return std::max(0, static_cast<int>(next - segments.begin()) - 1);
}

Partition Split(std::span<const double> sorted, TargetType type, Interval bounds) {
  Partition partition;
  if (type == TargetType::kDiscrete || (type == TargetType::kAuto && LooksDiscrete(sorted))) {
    const std::vector<Run> runs = Runs(sorted, kMaxDiscreteValues + 1);
    Require(std::ssize(runs) <= kMaxDiscreteValues,
            "a discrete target may have at most {} distinct values", kMaxDiscreteValues);
    for (const double value : Support(runs, bounds)) partition.segments.push_back({value});
    return partition;
  }

  const std::vector<double> atoms =
      type == TargetType::kAuto ? FindAtoms(sorted) : std::vector<double>();
  std::vector<double> rest;
  if (!atoms.empty()) {
    // A point mass at an end is a floor or a ceiling.
    if (atoms.front() == sorted.front()) bounds.lower = sorted.front();
    if (atoms.back() == sorted.back()) bounds.upper = sorted.back();
    std::ranges::copy_if(sorted, std::back_inserter(rest),
                         [&](double x) { return !std::ranges::binary_search(atoms, x); });
    sorted = rest;
  }
  for (const double value : atoms) partition.segments.push_back({value});

  std::vector<double> ends = FindClusters(sorted);
  ends.push_back(std::numeric_limits<double>::infinity());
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
