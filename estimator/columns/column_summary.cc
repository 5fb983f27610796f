#include "estimator/columns/column_summary.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/interrupt.h"
#include "densities/sample_statistics.h"

namespace condop::estimator {
namespace {

// Independent draws leave a gap of 20 median gaps about once in 10,000.
constexpr double kWide = 20;
constexpr std::ptrdiff_t kNeighbours = 12;
constexpr std::size_t kMostGaps = 2000;
constexpr std::int64_t kBodyKnots = 256;

using Knot = ColumnSummary::Knot;

std::vector<operators::Interval> FindGaps(std::span<const double> sorted) {
  CheckInterrupt();
  std::vector<double> values;
  values.reserve(sorted.size());
  std::ranges::unique_copy(sorted, std::back_inserter(values));
  const std::ptrdiff_t count = std::ssize(values) - 1;
  // Chance gaps in a large table are wide beside their neighbours, yet tiny beside the data.
  const double least = (values[count - count / 4] - values[count / 4]) / 100;
  std::vector<operators::Interval> gaps;
  std::vector<double> around;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const double width = values[i + 1] - values[i];
    if (width < least &&
        width <
            (values[std::min(count, i + 500)] - values[std::max<std::ptrdiff_t>(0, i - 500)]) / 2) {
      continue;
    }
    around.clear();
    for (std::ptrdiff_t k = std::max<std::ptrdiff_t>(0, i - kNeighbours);
         k < std::min(count, i + kNeighbours + 1); ++k) {
      if (k != i) around.push_back(values[k + 1] - values[k]);
    }
    std::ranges::sort(around);
    const double usual = around.empty() ? 0 : around[around.size() / 2];
    if (width > kWide * usual) gaps.push_back({values[i] + 2 * usual, values[i + 1] - 2 * usual});
  }
  if (gaps.size() > kMostGaps) {
    std::ranges::stable_sort(gaps, {},
                             [](operators::Interval gap) { return gap.lower - gap.upper; });
    gaps.resize(kMostGaps);
    std::ranges::sort(gaps, {}, &operators::Interval::lower);
  }
  return gaps;
}

// The ranks of the knots of numbers.
std::vector<std::int64_t> KnotRanks(std::span<const double> sorted,
                                    std::span<const operators::Interval> gaps) {
  const std::int64_t last = std::ssize(sorted) - 1;
  std::vector<std::int64_t> ranks;
  for (int k = 0; k <= 20; ++k) ranks.push_back(std::lround(k / 20.0 * static_cast<double>(last)));
  const std::int64_t widest = std::max<std::int64_t>(4, last / kBodyKnots);
  for (std::int64_t rank = 1; 2 * rank <= last; rank += std::min(1 + rank / 4, widest))
    ranks.insert(ranks.end(), {rank, last - rank});
  for (const operators::Interval& gap : gaps) {
    const std::int64_t above = std::ranges::lower_bound(sorted, gap.upper) - sorted.begin();
    ranks.insert(ranks.end(), {std::max<std::int64_t>(0, above - 1), above});
  }
  std::ranges::sort(ranks);
  return ranks;
}

}  // namespace

ColumnSummary Summarise(std::span<const double> sorted, bool category) {
  ColumnSummary summary{.category = category};
  std::vector<Knot>& knots = summary.knots;
  const auto add = [&](std::int64_t rank) {
    if (!knots.empty() && rank < knots.back().through) return;
    const auto ties = std::ranges::equal_range(sorted, sorted[rank]);
    knots.push_back({sorted[rank], ties.begin() - sorted.begin(), ties.end() - sorted.begin()});
  };
  // All the values, if they are levels or are few and repeat.
  const std::int64_t most =
      category ? std::ssize(sorted) : std::min(4 * kBodyKnots, std::ssize(sorted) / 2);
  for (add(0); summary.rows() < std::ssize(sorted) && std::ssize(knots) < most;)
    add(summary.rows());
  if (category) return summary;
  summary.gaps = FindGaps(sorted);
  summary.bandwidth = densities::RobustSilvermanBandwidth(sorted);
  if (summary.rows() < std::ssize(sorted)) {
    knots.clear();
    for (const std::int64_t rank : KnotRanks(sorted, summary.gaps)) add(rank);
  }
  return summary;
}

bool ColumnSummary::Extrapolates(double value) const {
  if (category) return !std::ranges::binary_search(knots, value, {}, &Knot::value);
  const auto gap = std::ranges::upper_bound(gaps, value, {}, &operators::Interval::upper);
  return value < knots.front().value || value > knots.back().value ||
         (gap != gaps.end() && value > gap->lower);
}

operators::Interval ColumnSummary::Ranks(double value) const {
  const auto next = std::ranges::lower_bound(knots, value, {}, &Knot::value);
  if (next != knots.end() && next->value == value)
    return {static_cast<double>(next->below), static_cast<double>(next->through)};
  double rank = next == knots.begin() ? 0 : static_cast<double>(next[-1].through);
  if (next != knots.begin() && next != knots.end())
    rank += (static_cast<double>(next->below) - rank) *
            ((value - next[-1].value) / (next->value - next[-1].value));
  return {rank, rank};
}

std::int64_t ColumnSummary::RowsWithin(double value, double radius) const {
  return std::llround(Ranks(value + radius).upper - Ranks(value - radius).lower);
}

double ColumnSummary::Quantile(double level) const {
  Require(level >= 0 && level <= 1, "the probability {} is not in [0, 1]", level);
  const std::int64_t rank = std::lround(level * static_cast<double>(rows() - 1));
  return std::ranges::upper_bound(knots, rank, {}, &Knot::through)->value;
}

std::vector<double> ColumnSummary::Commonest(std::size_t levels) const {
  std::vector<Knot> order = knots;
  std::ranges::stable_sort(order, {}, [](const Knot& knot) { return knot.below - knot.through; });
  std::vector<double> values;
  for (std::size_t k = 0; k < std::min(levels, order.size()); ++k) values.push_back(order[k].value);
  std::ranges::sort(values);
  return values;
}

void ColumnSummary::Validate() const {
  bool valid = !knots.empty() && std::isfinite(bandwidth) && bandwidth >= 0;
  Knot last{-INFINITY, 0, 0};
  for (const Knot& knot : knots) {
    valid = valid && knot.value > last.value && std::abs(knot.value) < 1e200 &&
            knot.below >= last.through && knot.through > knot.below &&
            knot.through < (std::int64_t{1} << 40);
    last = knot;
  }
  Require(valid, "a column's summary is out of order");
}

}  // namespace condop::estimator
