#include "estimator/density_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "densities/sample_statistics.h"
#include "estimator/tables/typical_points.h"

namespace condop::estimator {
namespace {

using operators::Univariate;

constexpr int kColumns = DensityMap::kColumns;
constexpr int kRows = DensityMap::kRows;
constexpr std::size_t kMostDots = 3000;

// Shows all the values, unless a few would squeeze the rest into a corner.
plot::Scale ScaleOf(const table::Field& field, const ColumnSummary& column) {
  if (column.category) {
    return {.label = field.name,
            .lower = -0.5,
            .upper = static_cast<double>(field.levels.size()) - 0.5,
            .names = field.levels};
  }
  const double outer =
      std::max(0.01, 1 / static_cast<double>(std::max<std::int64_t>(2, column.rows() - 1)));
  const double low = column.Quantile(outer);
  const double high = column.Quantile(1 - outer);
  double lower = low;
  double upper = high;
  for (const ColumnSummary::Knot& knot : column.knots) {
    if (high > low && std::max(low - knot.value, knot.value - high) > (high - low) * 0.75) continue;
    lower = std::min(lower, knot.value);
    upper = std::max(upper, knot.value);
  }
  const double size = std::max(std::abs(lower), std::abs(upper));
  const double margin = upper - lower > 1e-13 * size ? 0.04 * (upper - lower)
                        : size > 0                   ? size / 10
                                                     : 1;
  return {.label = field.name,
          .lower = lower - margin,
          .upper = upper + margin,
          .time = field.kind == table::Kind::kTime};
}

// As stripes, on whose scale a point mass is spread over about 1/50 of the axis.
void AddPointMasses(const Univariate& distribution, const plot::Scale& scale,
                    std::span<double> column) {
  constexpr int kReach = 3;
  for (const auto& [value, mass] : distribution.atoms()) {
    const auto middle = static_cast<int>(std::clamp(scale.Share(value), -1.0, 2.0) * kRows);
    for (int i = std::max(0, middle - kReach); i <= std::min(kRows - 1, middle + kReach); ++i) {
      column[i] += distribution.nodes().empty()
                       ? mass
                       : mass * kRows / (2 * kReach + 1) / (scale.upper - scale.lower);
    }
  }
}

void AddDots(const TableModel& model, int axis, const Point& held, DensityMap& map) {
  const Samples& rows = *model.rows();
  const ConditionalDensity& density = model.density();
  std::vector<std::int64_t> near;
  for (std::int64_t i = 0; i < rows.size(); ++i) {
    if (density.givens() == 1 ||
        density.given(1 - axis).Near(rows.given[1 - axis][i], held[1 - axis]))
      near.push_back(i);
  }
  Random random{0};
  const std::size_t count = std::min(near.size(), kMostDots);
  for (std::size_t k = 0; k < count; ++k) {
    const std::int64_t i = near[(2 * k + 1) * near.size() / (2 * count)];
    // A level's rows are spread across its stripe.
    const double jitter = density.given(axis).category ? random.Uniform(-0.35, 0.35) : 0;
    const plot::Point dot{rows.given[axis][i] + jitter, rows.target[i]};
    if (std::abs(map.given.Share(dot.x) - 0.5) <= 0.5 &&
        std::abs(map.target.Share(dot.y) - 0.5) <= 0.5)
      map.dots.push_back(dot);
  }
  map.rows = rows.size();
}

}  // namespace

std::string DensityMap::Title() const {
  return fmt::format("p({} | {}{})", target.label, given.label, held);
}

bool ShowsEachValue(const Univariate& distribution, const plot::Scale& scale) {
  return scale.upper - scale.lower <= kRows * distribution.step();
}

std::vector<double> CellDensities(const Univariate& distribution, const plot::Scale& scale) {
  std::vector<double> densities(kRows);
  if (ShowsEachValue(distribution, scale)) {
    for (int i = 0; i < kRows; ++i) {
      const double x = std::lerp(scale.lower, scale.upper, (i + 0.5) / kRows);
      densities[i] = distribution.Mass(distribution.step() * std::round(x / distribution.step()));
    }
    return densities;
  }
  if (distribution.nodes().empty()) return densities;
  const Univariate continuous(distribution.nodes(), distribution.density());
  double below = continuous.Cdf(scale.lower);
  for (int i = 0; i < kRows; ++i) {
    const double next = continuous.Cdf(std::lerp(scale.lower, scale.upper, (i + 1.0) / kRows));
    densities[i] =
        distribution.cumulative().back() * (next - below) * kRows / (scale.upper - scale.lower);
    below = next;
  }
  return densities;
}

DensityMap MapConditional(
    plot::Scale given, plot::Scale target, std::vector<double> levels,
    const std::function<std::optional<Univariate>(double given)>& conditional) {
  DensityMap map{.given = std::move(given),
                 .target = std::move(target),
                 .values = std::vector<double>(std::size_t{kColumns} * kRows, NAN),
                 .colour = {"conditional density"},
                 .levels = std::move(levels)};
  map.curves.assign(map.levels.size(), std::vector<plot::Point>(kColumns));
  std::vector<double> peaks(kColumns);
  std::vector<char> discrete(kColumns);
  ParallelFor(kColumns, [&](std::int64_t j) {
    const double y =
        std::lerp(map.given.lower, map.given.upper, (static_cast<double>(j) + 0.5) / kColumns);
    const std::optional<Univariate> distribution = conditional(y);
    for (std::size_t q = 0; q < map.levels.size(); ++q)
      map.curves[q][j] = {y, distribution ? distribution->Quantile(map.levels[q]) : NAN};
    if (!distribution) return;
    const std::span column = std::span(map.values).subspan(j * kRows, kRows);
    std::ranges::copy(CellDensities(*distribution, map.target), column.begin());
    peaks[j] = std::ranges::max(column);
    const bool each = ShowsEachValue(*distribution, map.target);
    if (!each) AddPointMasses(*distribution, map.target, column);
    discrete[j] = static_cast<char>(each || distribution->nodes().empty());
    if (discrete[j] != 0) peaks[j] = std::ranges::max(column);
  });
  if (std::ranges::max(discrete) != 0) map.colour.label = "probability";
  std::erase_if(peaks, [](double peak) { return !(peak > 0); });
  std::ranges::sort(peaks);
  if (!peaks.empty())
    map.colour.upper = std::min(peaks.back(), 2 * densities::SortedQuantile(peaks, 0.75));
  return map;
}

DensityMap MapModel(const TableModel& model, int axis, const Point& held,
                    std::vector<double> levels) {
  const table::Schema& schema = model.schema();
  const ConditionalDensity& density = model.density();
  const ColumnSummary& running = density.given(axis);
  Point start = held;
  start.at(axis) = running.Quantile(0.5);
  CheckPoint(start, schema.given.size(), /*gaps=*/true);
  const plot::Scale given = ScaleOf(schema.given[axis], running);
  plot::Scale target = ScaleOf(schema.target, density.state().target);
  if (density.target_facts().whole) {
    // The stripes of the outer values are whole too.
    target.lower = std::min(target.lower, std::ceil(target.lower) - 0.5);
    target.upper = std::max(target.upper, std::floor(target.upper) + 0.5);
  }
  DensityMap map = MapConditional(
      given, std::move(target), std::move(levels), [&](double value) -> std::optional<Univariate> {
        Point point = held;
        point[axis] = running.category ? std::round(value) : value;
        // A little past the data is drawn too, so that a lone value still shows as a band.
        const bool near = density.givens() == 1 &&
                          running.RowsWithin(value, (given.upper - given.lower) / 25) > 0;
        // Many givens at their centres may be far from every row, and are drawn all the same.
        const bool outside = density.givens() > 2 ? running.Extrapolates(point[axis])
                                                  : model.StatusAt(point) != Status::kOk;
        if ((outside && !near) || (density.exposure() && point.back() <= 0)) return std::nullopt;
        return density.At(point);
      });
  if (density.givens() == 2)
    map.held = fmt::format(", {} = {}", schema.given[1 - axis].name,
                           schema.given[1 - axis].Show(held[1 - axis], 6));
  if (density.givens() > 2) map.held = ", the rest held";
  if (model.rows() != nullptr && density.givens() <= 2) AddDots(model, axis, held, map);
  return map;
}

std::vector<int> RankedGivens(const TableModel& model) { return RankedGivens(model.density()); }

std::vector<std::pair<std::string, double>> Importances(const TableModel& model) {
  constexpr std::size_t kMost = 12;
  const std::optional<PooledConditional>& pooled = model.density().state().method.pooled;
  std::vector<std::pair<std::string, double>> bars;
  for (const int a : RankedGivens(model)) {
    if (bars.size() < kMost && !(model.density().exposure() && a + 1 == model.density().givens()))
      bars.emplace_back(model.schema().given[a].name,
                        pooled ? std::max(0.0, pooled->state().importance[a]) : 0);
  }
  return bars;
}

Point CentralPoint(const TableModel& model) { return CentralPoint(model.density()); }

}  // namespace condop::estimator
