#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cli/commands/commands.h"
#include "cli/input/model.h"
#include "cli/input/queries.h"
#include "cli/output/corner_plot.h"
#include "cli/output/grid_export.h"
#include "cli/output/picture.h"
#include "cli/output/report.h"
#include "estimator/description.h"
#include "table/time.h"

namespace condop::cli {
namespace {

using estimator::TableModel;

Report EmptyReport(const TableModel& model, const SummarySpec& spec, bool json) {
  const table::Schema& schema = model.schema();
  std::vector<std::string> near;
  io::Json radii = io::Json::array();
  for (int a = 0; a < model.density().givens(); ++a) {
    const double radius = model.density().given(a).radius();
    const table::Kind kind = schema.given[a].kind;
    near.push_back(kind == table::Kind::kCategory ? "of that level"
                   : kind == table::Kind::kTime   ? "within " + table::FormatDuration(radius)
                                                  : fmt::format("within {:.2g}", radius));
    radii.push_back(radius);
  }
  // Among many givens hardly any row is near.
  const bool few = schema.given.size() <= 2;
  Report report{
      .heading = fmt::format("Target {}, given {}, from {} rows.{}\n{}.\n", schema.target.name,
                             ListGivens(model), model.density().state().target.rows(),
                             few ? fmt::format(" Near means {}.", fmt::join(near, " and ")) : "",
                             DescribeTarget(model)),
      .about = json ? About(model) : io::Json::object(),
      .given_names = schema.GivenNames(),
      .fact_names = {"status"},
      .spec = spec,
      .point_masses = ListedValues(model)};
  if (few) {
    report.fact_names.emplace_back("rows_near");
    report.about["near_radius"] = radii.size() == 1 ? radii[0] : radii;
  }
  if (spec.bands) report.about["bands"] = *spec.bands;
  return report;
}

// The givens' importance, and a map along each of the foremost, through the first query.
Picture PictureOfMany(const TableModel& model, const SummarySpec& spec,
                      const std::vector<Query>& queries) {
  constexpr std::size_t kMostMaps = 4;
  const std::vector<int> ranked = RankedGivens(model);
  Picture picture{.importance = Importances(model)};
  for (const int axis : std::span(ranked).first(std::min(kMostMaps, ranked.size())))
    picture.maps.push_back(MapModel(model, axis, queries[0].point, spec.quantiles));
  for (const auto& [point, shown] : queries) {
    std::vector<std::string> words;
    bool crosses = true;
    for (const int a : ranked) {
      const bool same = std::ranges::all_of(
          queries, [&](const Query& q) { return q.shown[a] == queries[0].shown[a]; });
      crosses = crosses && (a == ranked[0] || shown[a] == queries[0].shown[a]);
      if ((a == ranked[0] || !same) && words.size() < 3)
        words.push_back(model.schema().given[a].name + " = " + Plain(shown[a], 5));
    }
    picture.slices.push_back({fmt::to_string(fmt::join(words, ", ")), crosses ? 0 : kMostMaps,
                              point[ranked[0]], model.At(point, spec.bands)});
  }
  return picture;
}

// A map for each of up to three held values, and a slice for each query.
Picture PictureOf(const TableModel& model, const SummarySpec& spec,
                  const std::vector<Query>& queries) {
  if (model.schema().given.size() > 2) return PictureOfMany(model, spec, queries);
  constexpr std::size_t kMostMaps = 3;
  const int axis = RankedGivens(model)[0];
  const std::vector<table::Field>& given = model.schema().given;
  Picture picture;
  std::vector<io::Json> mapped;
  for (const auto& [point, shown] : queries) {
    io::Json held = shown;
    held.erase(axis);
    const auto map = static_cast<std::size_t>(std::ranges::find(mapped, held) - mapped.begin());
    if (map == mapped.size() && map < kMostMaps) {
      mapped.push_back(held);
      picture.maps.push_back(MapModel(model, axis, point, spec.quantiles));
    }
    std::string label =
        shown[axis].is_string() ? Plain(shown[axis]) : Label(picture.maps[0].given, point[axis]);
    if (given.size() == 2)
      label = fmt::format("{} = {}, {} = {}", given[axis].name, label, given[1 - axis].name,
                          Plain(held[0], 6));
    picture.slices.push_back({label, map, point[axis], model.At(point, spec.bands)});
  }
  return picture;
}

Report ReportAt(const TableModel& model, const SummarySpec& spec, const std::vector<Query>& queries,
                bool json) {
  Report report = EmptyReport(model, spec, json);
  for (const auto& [point, shown] : queries) {
    const estimator::Answer answer = model.At(point, spec.bands);
    std::vector<PointMass> masses(report.point_masses.size());
    std::ranges::transform(report.point_masses, masses.begin(),
                           [&](double x) { return PointMass{answer.Mass(x), answer.MassBand(x)}; });
    io::Json facts = io::Json::array({StatusName(answer.status)});
    if (point.size() <= 2) facts.push_back(model.density().state().support.RowsNear(point));
    report.rows.push_back({shown, facts, {answer, spec}, masses});
  }
  return report;
}

}  // namespace

void RunCondition(const Arguments& arguments) {
  const SummarySpec spec(arguments, "0.5,0.9");
  const GridExport grid(arguments);
  const estimator::JointModel model = OpenModel(arguments);
  grid.Accept(model);
  const TableModel& first = model.first();
  std::vector<Query> queries = TypedQueries(arguments, first);
  if (queries.empty()) {
    for (const estimator::Point& point : first.facts().typical_points)
      queries.push_back(QueryAt(first.schema(), point));
  }
  if (arguments.format == "csv") NoteTargets(model);

  std::vector<Report> reports;
  for (int k = 0; k < model.size(); ++k)
    reports.push_back(ReportAt(model.Marginal(k), spec, queries, arguments.format == "json"));
  const std::string text = model.size() == 1
                               ? Render(reports[0], arguments.format)
                               : Render(reports, model.TargetNames(), arguments.format);
  grid.Write(first, spec, queries);
  if (!arguments.plot.empty() && model.size() == 1)
    plot::WriteFigure(arguments.plot, Panels(PictureOf(first, spec, queries)));
  if (!arguments.plot.empty() && model.size() > 1) {
    if (queries.size() > 1) Note("the figure is for the first line; choose another with --at");
    WriteCornerPlot(arguments.plot, model, queries[0].point);
  }
  Print(text);
}

}  // namespace condop::cli
