#include "estimator/evaluation/tally.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "estimator/evaluation/comparison.h"

namespace condop::estimator {
namespace {

using Kind = Statistic::Kind;
using Rows = std::vector<const Outcome*>;

std::vector<Statistic> StatisticsOf(const Forecaster& forecaster) {
  std::vector<Statistic> statistics = {{Kind::kMean}};
  for (std::size_t k = 0; k < forecaster.common().size(); ++k) {
    if (forecaster.HasMass(k)) statistics.push_back({Kind::kMass, forecaster.common()[k]});
  }
  for (const double level : kCoverageLevels) statistics.push_back({Kind::kInside, level});
  statistics.insert(
      statistics.end(),
      {{Kind::kBelow, 0.01}, {Kind::kBelow, 0.05}, {Kind::kAbove, 0.95}, {Kind::kAbove, 0.99}});
  return statistics;
}

Term TermOf(const Outcome& row, double observed, double expected, double variance = 0) {
  return {row.unit, row.weight, observed, expected, variance};
}

Term TermOf(const Outcome& row, Statistic statistic, const std::vector<double>& common) {
  const auto event = [&](bool happened, double p) {
    return TermOf(row, happened ? 1 : 0, p, p * (1 - p));
  };
  const auto [kind, value] = statistic;
  if (kind == Kind::kMean) return TermOf(row, row.target, row.mean, row.variance);
  if (kind == Kind::kMass)
    return event(row.target == value,
                 row.masses[std::ranges::find(common, value) - common.begin()]);
  if (kind == Kind::kInside) return event(std::abs(2 * row.pit - 1) <= value, value);
  return kind == Kind::kBelow ? event(row.pit < value, value) : event(row.pit > value, 1 - value);
}

// The rows are in the order of their units.
template <class Make>
Comparison CompareRows(const Rows& rows, bool share, const Make& make) {
  std::vector<Term> terms;
  terms.reserve(rows.size());
  for (const Outcome* const row : rows) terms.push_back(make(*row));
  return Compare(terms, share);
}

Coverage Cover(Rows rows, std::size_t axis, const std::vector<Statistic>& statistics,
               const std::vector<double>& common) {
  Coverage coverage{{rows.front()->given[axis], rows.back()->given[axis]}, std::ssize(rows)};
  std::ranges::stable_sort(rows, {}, &Outcome::unit);
  auto* share = coverage.shares.data();
  for (const Statistic& statistic : statistics) {
    coverage.comparisons.push_back(
        CompareRows(rows, statistic.kind != Kind::kMean,
                    [&](const Outcome& row) { return TermOf(row, statistic, common); }));
    if (statistic.kind == Kind::kInside) *share++ = coverage.comparisons.back().observed;
  }
  return coverage;
}

void CoverAlong(Rows rows, std::size_t a, bool category, const std::vector<double>& common,
                Diagnostics& result) {
  const auto value = [a](const Outcome* row) { return row->given[a]; };
  std::erase_if(rows, [&](const Outcome* row) { return std::isnan(value(row)); });
  std::ranges::stable_sort(rows, {}, value);
  const auto cover = [&](auto first, auto end) {
    return Cover({first, end}, a, result.statistics, common);
  };
  std::vector<Coverage>& groups = result.by_given[a];
  const std::ptrdiff_t size = category ? 1 : (std::ssize(rows) + 4) / 5;
  for (auto first = rows.begin(); first != rows.end();) {
    const auto end = std::ranges::upper_bound(
        rows, value(first[std::min(size, rows.end() - first) - 1]), {}, value);
    groups.push_back(cover(first, end));
    first = end;
  }
  const std::ptrdiff_t edge = std::max<std::ptrdiff_t>(20, std::ssize(rows) / 20);
  if (edge >= size) return;
  const auto low = std::ranges::upper_bound(rows, value(rows[edge - 1]), {}, value);
  const auto high = std::ranges::lower_bound(rows, value(rows.end()[-edge]), {}, value);
  if (low - rows.begin() < groups.front().rows) result.edges[a].push_back(cover(rows.begin(), low));
  if (rows.end() - high < groups.back().rows) result.edges[a].push_back(cover(high, rows.end()));
}

std::vector<Estimate> Worth(Rows rows, std::size_t givens) {
  std::erase_if(rows, [&](const Outcome* row) { return row->worth.size() != givens; });
  std::vector<Estimate> estimates;
  for (std::size_t a = 0; !rows.empty() && a < givens; ++a) {
    const Comparison worth = CompareRows(
        rows, /*share=*/false, [a](const Outcome& row) { return TermOf(row, row.worth[a], 0); });
    estimates.push_back({worth.observed, worth.error});
  }
  return estimates;
}

}  // namespace

Diagnostics Tally(const Forecaster& forecaster, const std::vector<bool>& category) {
  Diagnostics result{.statistics = StatisticsOf(forecaster)};
  Rows rows;
  double total = 0;
  for (const Outcome& row : forecaster.outcomes()) {
    rows.push_back(&row);
    total += row.weight;
  }
  const std::array means = {&result.ours, &result.plug_in, &result.unconditional};
  for (const Outcome* const row : rows) {
    for (std::size_t m = 0; m < means.size(); ++m) {
      means[m]->log_score += row->weight / total * row->scores[m].log_score;
      means[m]->crps += row->weight / total * row->scores[m].crps;
    }
    result.pit[std::clamp(static_cast<int>(row->pit * 10), 0, 9)] += row->weight / total;
  }

  std::ranges::stable_sort(rows, {}, &Outcome::unit);
  const auto against = [&](int m) {
    return CompareRows(rows, /*share=*/false, [m](const Outcome& row) {
      return TermOf(row, row.scores[0].log_score, row.scores[m].log_score);
    });
  };
  result.against_plug_in = against(1);
  result.against_unconditional = against(2);
  result.worth = Worth(rows, category.size());
  result.coverage = Cover(rows, 0, result.statistics, forecaster.common());
  result.by_given.resize(category.size());
  result.edges.resize(category.size());
  ParallelFor(std::ssize(category), [&](std::int64_t a) {
    CoverAlong(rows, a, category[a], forecaster.common(), result);
  });
  if (const std::vector<Coverage>& first = result.by_given[0]; !first.empty())
    result.coverage.given = {first.front().given.lower, first.back().given.upper};
  return result;
}

}  // namespace condop::estimator
