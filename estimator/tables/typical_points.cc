#include "estimator/tables/typical_points.h"

#include <algorithm>
#include <cmath>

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

int RunningAxis(const Support& support) {
  const auto number = std::ranges::find(support.given, false, &ColumnSummary::category);
  return number == support.given.end() ? 0 : static_cast<int>(number - support.given.begin());
}

std::vector<Point> TypicalPoints(const Samples& rows, const Support& support) {
  std::vector<Point> points;
  if (support.given.size() == 1) {
    for (const double value : Typical(support.given[0], {0.1, 0.3, 0.5, 0.7, 0.9}, 12))
      points.push_back({value});
    return points;
  }
  const int running = RunningAxis(support);
  const ColumnSummary& other = support.given[1 - running];
  for (const double held : Typical(other, {0.25, 0.75}, 3)) {
    std::vector<double> near;
    for (std::int64_t i = 0; i < rows.size(); ++i) {
      if (other.Near(rows.given[1 - running][i], held)) near.push_back(rows.given[running][i]);
    }
    ParallelSort(std::span(near));
    for (const double value :
         Typical(Summarise(near, support.given[running].category), {0.2, 0.8}, 3))
      points.push_back(running == 0 ? Point{value, held} : Point{held, value});
  }
  return points;
}

}  // namespace condop::estimator
