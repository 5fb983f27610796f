#include "estimator/tables/typical_points.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/sort.h"

namespace condop::estimator {
namespace {

std::vector<double> Typical(const ColumnSummary& column, const std::vector<double>& shares,
                            std::size_t most_levels) {
  if (column.category) return column.Commonest(most_levels);
  std::vector<double> values(shares.size());
  std::ranges::transform(shares, values.begin(),
                         [&](double share) { return column.Quantile(share); });
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace

std::vector<int> RankedGivens(const ConditionalDensity& density) {
  std::vector<int> order(density.givens());
  std::ranges::iota(order, 0);
  const std::optional<PooledConditional>& pooled = density.state().method.pooled;
  std::ranges::stable_sort(order, {}, [&](int a) {
    if (a + 1 == density.givens() && density.exposure()) return HUGE_VAL;
    return pooled && density.givens() > 2 ? -pooled->state().importance[a]
           : density.given(a).category    ? 1.0
                                          : 0.0;
  });
  return order;
}

Point CentralPoint(const ConditionalDensity& density) {
  Point point;
  for (const ColumnSummary& column : density.state().support.given)
    point.push_back(column.category ? column.Commonest(1)[0] : column.Quantile(0.5));
  return point;
}

std::vector<Point> TypicalPoints(const Samples& rows, const ConditionalDensity& density) {
  const Support& support = density.state().support;
  const int running = RankedGivens(density)[0];
  std::vector<Point> points;
  if (support.given.size() != 2 || support.cells.empty()) {
    for (const double value : Typical(support.given[running], {0.1, 0.3, 0.5, 0.7, 0.9}, 12))
      points.emplace_back(CentralPoint(density))[running] = value;
    return points;
  }
  const ColumnSummary& other = support.given[1 - running];
  for (const double held : Typical(other, {0.25, 0.75}, 3)) {
    std::vector<double> near;
    for (std::int64_t i = 0; i < rows.size(); ++i) {
      if (other.Near(rows.given[1 - running][i], held) && !std::isnan(rows.given[running][i]))
        near.push_back(rows.given[running][i]);
    }
    if (near.empty()) near = {CentralPoint(density)[running]};
    ParallelSort(std::span(near));
    for (const double value :
         Typical(Summarise(near, support.given[running].category), {0.2, 0.8}, 3))
      points.push_back(running == 0 ? Point{value, held} : Point{held, value});
  }
  return points;
}

}  // namespace condop::estimator
