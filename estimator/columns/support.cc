#include "estimator/columns/support.h"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/sort.h"

namespace condop::estimator {
namespace {

using operators::Interval;

constexpr int kMostRankCells = 64;
constexpr double kRowsPerCell = 5;

std::pair<int, int> Key(const Support::Cell& cell) { return {cell.first, cell.second}; }

// The cell in which a value's ties have their middle rank.
int CellOf(const ColumnSummary& column, int rank_cells, double value) {
  if (column.category) {
    return static_cast<int>(
        std::ranges::lower_bound(column.knots, value, {}, &ColumnSummary::Knot::value) -
        column.knots.begin());
  }
  const auto [below, through] = column.Ranks(value);
  const double rank = (below + through) / 2;
  return static_cast<int>(
      std::clamp(rank / static_cast<double>(column.rows()) * rank_cells, 0.0, rank_cells - 1.0));
}

}  // namespace

bool Support::Extrapolates(const Point& point) const {
  for (std::size_t a = 0; a < given.size(); ++a) {
    if (!std::isnan(point[a]) && given[a].Extrapolates(point[a])) return true;
  }
  if (cells.empty() || std::isnan(point[0] + point[1])) return false;
  std::array<int, 2> own{};
  std::array<int, 2> reach{};
  for (int a = 0; a < 2; ++a) {
    own[a] = CellOf(given[a], rank_cells, point[a]);
    if (given[a].category) continue;
    // Two numbers look one cell around. The rarer a level, the further its rows lie apart.
    const ColumnSummary& other = given[1 - a];
    const auto rows =
        static_cast<double>(std::max<std::int64_t>(1, other.RowsWithin(point[1 - a], 0)));
    reach[a] =
        other.category ? static_cast<int>(std::ceil(2 * kRowsPerCell * rank_cells / rows)) : 1;
  }
  for (int first = own[0] - reach[0]; first <= own[0] + reach[0]; ++first) {
    const auto next = std::ranges::lower_bound(cells, std::pair(first, own[1] - reach[1]), {}, Key);
    if (next != cells.end() && Key(*next) <= std::pair(first, own[1] + reach[1])) return false;
  }
  return true;
}

std::int64_t Support::RowsNear(const Point& point) const {
  if (cells.empty() || std::isnan(point[0] + point[1])) {
    const int a = std::isnan(point[0]) ? static_cast<int>(given.size()) - 1 : 0;
    return given.size() > 1 && !std::isnan(point[0] + point[1])
               ? 0
               : given[a].RowsWithin(point[a], given[a].radius());
  }
  // Each given's rows that are near are shared among the cells that their ranks fall in.
  std::array<std::vector<double>, 2> shares;
  for (int a = 0; a < 2; ++a) {
    const ColumnSummary& column = given[a];
    const Interval near{point[a] - column.radius(), point[a] + column.radius()};
    const auto rows = static_cast<double>(column.RowsWithin(point[a], column.radius()));
    if (rows == 0) return 0;
    std::vector<double> totals(column.category ? column.knots.size() : rank_cells);
    for (const Cell& cell : cells)
      totals[a == 0 ? cell.first : cell.second] += static_cast<double>(cell.rows);
    const Interval ranks{column.Ranks(near.lower).lower, column.Ranks(near.upper).upper};
    double below = 0;
    for (const double total : totals) {
      shares[a].push_back(
          std::max(0.0, std::min(below + total, ranks.upper) - std::max(below, ranks.lower)) /
          std::max(total, 1.0));
      below += total;
    }
  }
  double rows = 0;
  for (const Cell& cell : cells)
    rows += static_cast<double>(cell.rows) * shares[0][cell.first] * shares[1][cell.second];
  return std::llround(rows);
}

void Support::Validate() const {
  Require(!given.empty() && (cells.empty() || given.size() == 2) && rank_cells >= 1 &&
              rank_cells <= kMostRankCells,
          "the grid of the givens is wrong");
  const auto within = [&](int a, int index) {
    return index >= 0 && index < (given[a].category ? std::ssize(given[a].knots) : rank_cells);
  };
  for (const Cell& cell : cells)
    Require(within(0, cell.first) && within(1, cell.second) && cell.rows > 0,
            "a cell of the givens is wrong");
}

Support FitSupport(const Samples& samples, const std::vector<bool>& category) {
  Support support;
  for (std::size_t a = 0; a < samples.given.size(); ++a) {
    std::vector<double> sorted = samples.given[a];
    std::erase_if(sorted, [](double value) { return std::isnan(value); });
    Require(!sorted.empty(), "given {} is missing in every row", a + 1);
    ParallelSort(std::span(sorted));
    support.given.push_back(Summarise(sorted, category[a]));
  }
  if (samples.given.size() != 2) return support;

  const double even = static_cast<double>(samples.size()) / kRowsPerCell;
  support.rank_cells = static_cast<int>(
      std::clamp<double>(category[0] || category[1] ? even : std::sqrt(even), 2, kMostRankCells));
  boost::unordered_flat_map<std::pair<int, int>, std::int64_t> counts;
  for (std::int64_t i = 0; i < samples.size(); ++i) {
    if (i % 65536 == 0) CheckInterrupt();
    if (std::isnan(samples.given[0][i] + samples.given[1][i])) continue;
    ++counts[{CellOf(support.given[0], support.rank_cells, samples.given[0][i]),
              CellOf(support.given[1], support.rank_cells, samples.given[1][i])}];
  }
  for (const auto& [key, rows] : counts) support.cells.push_back({key.first, key.second, rows});
  std::ranges::sort(support.cells, {}, Key);
  return support;
}

}  // namespace condop::estimator
