#include "estimator/density_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>

#include "base/parallel.h"
#include "densities/sample_statistics.h"
#include "estimator/tables/typical_points.h"

namespace condop::estimator {
namespace {

using operators::Univariate;

constexpr int kColumns = DensityMap::kColumns;
constexpr int kRows = DensityMap::kRows;
constexpr std::size_t kMostDots = 3000;

// Whether positive values span over a decade, and are far less lopsided in their logarithms.
bool WantsLogarithm(const ColumnSummary& column) {
  if (!(column.knots.front().value > 0)) return false;
  const plot::Scale plain{.lower = column.Quantile(0.01), .upper = column.Quantile(0.99)};
  plot::Scale logs = plain;
  logs.logarithmic = true;
  const double median = column.Quantile(0.5);
  return logs.Length() > 1 &&
         std::abs(plain.Share(median) - 0.5) > std::abs(logs.Share(median) - 0.5) + 0.15;
}

// Shows all the values, unless a few would squeeze the rest into a corner.
plot::Scale ScaleOf(const table::Field& field, const ColumnSummary& column, bool may_log = true) {
  if (column.category) {
    return {.label = field.name,
            .lower = -0.5,
            .upper = static_cast<double>(field.levels.size()) - 0.5,
            .names = field.levels};
  }
  const double outer =
      std::max(0.01, 1 / static_cast<double>(std::max<std::int64_t>(2, column.rows() - 1)));
  const bool time = field.kind == table::Kind::kTime;
  const plot::Scale core{.label = field.name,
                         .lower = column.Quantile(outer),
                         .upper = column.Quantile(1 - outer),
                         .logarithmic = may_log && !time && WantsLogarithm(column),
                         .time = time,
                         .whole = !time && std::ranges::all_of(column.knots, [](const auto& knot) {
                           return knot.value == std::round(knot.value);
                         })};
  plot::Scale shown = core;
  for (const ColumnSummary::Knot& knot : column.knots) {
    if (core.upper > core.lower && std::abs(core.Share(knot.value) - 0.5) > 1.25) continue;
    shown.lower = std::min(shown.lower, knot.value);
    shown.upper = std::max(shown.upper, knot.value);
  }
  const double size = std::max(std::abs(shown.lower), std::abs(shown.upper));
  const double margin = size > 0 ? size / 10 : 1;
  std::tie(shown.lower, shown.upper) = shown.upper - shown.lower > 1e-13 * size
                                           ? std::pair(shown.At(-0.04), shown.At(1.04))
                                           : std::pair(shown.lower - margin, shown.upper + margin);
  return shown;
}

// Widens the target's scale until it holds the answers' quantiles.
void MakeRoom(std::span<const std::optional<Univariate>> answers, const std::vector<double>& levels,
              plot::Scale& target) {
  constexpr double kMargin = 0.05;
  operators::Interval shares{0, 1};
  for (const std::optional<Univariate>& answer : answers) {
    for (const double level : answer ? std::span(levels) : std::span<const double>()) {
      const double share = target.Share(answer->Quantile(level));
      if (!std::isfinite(share) || level <= 0 || level >= 1) continue;
      if (share < 0) shares.lower = std::min(shares.lower, share - kMargin);
      if (share > 1 - kMargin / 2) shares.upper = std::max(shares.upper, share + kMargin);
    }
  }
  std::tie(target.lower, target.upper) =
      std::pair(target.At(shares.lower), target.At(shares.upper));
}

// As stripes, on whose scale a point mass is spread over about 1/50 of the axis.
void AddPointMasses(const Univariate& distribution, const plot::Scale& scale,
                    std::span<double> column) {
  constexpr int kReach = 3;
  for (const auto& [value, mass] : distribution.atoms()) {
    const auto middle = static_cast<int>(std::fmin(std::fmax(scale.Share(value), -1), 2) * kRows);
    for (int i = std::max(0, middle - kReach); i <= std::min(kRows - 1, middle + kReach); ++i) {
      column[i] +=
          distribution.nodes().empty() ? mass : mass * kRows / (2 * kReach + 1) / scale.Length();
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

double ColumnCentre(const plot::Scale& given, std::int64_t column) {
  return given.At((static_cast<double>(column) + 0.5) / kColumns);
}

DensityMap Mapped(plot::Scale given, plot::Scale target, std::vector<double> levels,
                  const std::function<std::optional<Univariate>(std::int64_t)>& of_column) {
  DensityMap map{.given = std::move(given),
                 .target = std::move(target),
                 .values = std::vector<double>(std::size_t{kColumns} * kRows, NAN),
                 .levels = std::move(levels)};
  map.colour.label = DensityLabel(map.target);
  map.curves.assign(map.levels.size(), std::vector<plot::Point>(kColumns));
  std::vector<double> peaks(kColumns);
  std::vector<char> discrete(kColumns);
  ParallelFor(kColumns, [&](std::int64_t j) {
    const double y = ColumnCentre(map.given, j);
    const std::optional<Univariate> distribution = of_column(j);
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

}  // namespace

std::string DensityMap::Title() const {
  return fmt::format("p({} | {}{})", target.label, given.label, held);
}

std::string DensityLabel(const plot::Scale& target) {
  return target.logarithmic ? "probability per decade" : "conditional density";
}

bool ShowsEachValue(const Univariate& distribution, const plot::Scale& scale) {
  return !scale.logarithmic && scale.Length() <= kRows * distribution.step();
}

std::vector<double> CellDensities(const Univariate& distribution, const plot::Scale& scale) {
  std::vector<double> densities(kRows);
  if (ShowsEachValue(distribution, scale)) {
    for (int i = 0; i < kRows; ++i) {
      const double x = scale.At((i + 0.5) / kRows);
      densities[i] = distribution.Mass(distribution.step() * std::round(x / distribution.step()));
    }
    return densities;
  }
  if (distribution.nodes().empty()) return densities;
  const Univariate continuous(distribution.nodes(), distribution.density());
  double below = continuous.Cdf(scale.lower);
  for (int i = 0; i < kRows; ++i) {
    const double next = continuous.Cdf(scale.At((i + 1.0) / kRows));
    densities[i] = distribution.cumulative().back() * (next - below) * kRows / scale.Length();
    below = next;
  }
  return densities;
}

DensityMap MapConditional(
    const plot::Scale& given, plot::Scale target, std::vector<double> levels,
    const std::function<std::optional<Univariate>(double given)>& conditional) {
  return Mapped(given, std::move(target), std::move(levels),
                [&](std::int64_t j) { return conditional(ColumnCentre(given, j)); });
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
  const ColumnSummary& outcomes = density.state().target;
  const TargetFacts& facts = density.target_facts();
  const bool few = facts.discrete || (facts.whole && outcomes.Quantile(0.99) < kRows / 2.0);
  plot::Scale target = ScaleOf(schema.target, outcomes, /*may_log=*/!few);
  const auto conditional = [&](double value) -> std::optional<Univariate> {
    Point point = held;
    point[axis] = running.category ? std::round(value) : value;
    // A little past the data is drawn too, so that a lone value still shows as a band.
    const double reach = given.At(given.Share(value) + 0.04) - value;
    const bool near = density.givens() == 1 && running.RowsWithin(value, reach) > 0;
    // Many givens at their centres may be far from every row, and are drawn all the same.
    const bool outside = density.givens() > 2 ? running.Extrapolates(point[axis])
                                              : model.StatusAt(point) != Status::kOk;
    if ((outside && !near) || (density.exposure() && point.back() <= 0)) return std::nullopt;
    return density.At(point);
  };
  std::vector<std::optional<Univariate>> answers(kColumns);
  ParallelFor(kColumns, [&](std::int64_t j) { answers[j] = conditional(ColumnCentre(given, j)); });
  MakeRoom(answers, levels, target);
  if (facts.whole && !target.logarithmic) {
    // The stripes of the outer values are whole too.
    target.lower = std::min(target.lower, std::ceil(target.lower) - 0.5);
    target.upper = std::max(target.upper, std::floor(target.upper) + 0.5);
  }
  DensityMap map = Mapped(given, std::move(target), std::move(levels),
                          [&](std::int64_t j) { return std::move(answers[j]); });
  for (plot::Point& point : std::views::join(map.curves)) {
    const bool beyond =
        point.x < running.knots.front().value || point.x > running.knots.back().value;
    if (beyond && !running.category && !running.constant()) point.y = NAN;
  }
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
