#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/fit.h"
#include "cli/input/queries.h"
#include "cli/output/fit_pictures.h"
#include "cli/output/grid_export.h"
#include "cli/output/report.h"

namespace condop::cli {
namespace {

Report EmptyReport(const Fit& fit, const SummarySpec& levels, bool json) {
  const Data& data = fit.data;
  std::vector<std::string> near;
  io::Json radii = io::Json::array();
  for (int a = 0; a < fit.density.givens(); ++a) {
    const double radius = data.options.category[a] ? 0 : fit.density.given(a).radius();
    near.push_back(data.options.category[a] ? "of that level"
                                            : fmt::format("within {:.2g}", radius));
    radii.push_back(radius);
  }
  Report report{
      .heading = fmt::format("Target {}, given {}, from {} rows. Near means {}.\n{}.\n",
                             data.target.name, fmt::join(data.GivenNames(), " and "),
                             data.target.values.size(), fmt::join(near, " and "), fit.Reading()),
      .about = json ? data.About() : io::Json::object(),
      .given_names = data.GivenNames(),
      .fact_names = {"status", "rows_near"},
      .levels = levels,
      .point_masses = fit.density.target_facts().point_masses};
  report.about.update({{"effective_rows", fit.density.effective_rows()},
                       {"target_type", fit.density.target_facts().Type()},
                       {"near_radius", radii.size() == 1 ? radii[0] : radii}});
  if (levels.bands) report.about["bands"] = *levels.bands;
  return report;
}

}  // namespace

void RunCondition(const Arguments& arguments) {
  const SummarySpec levels(arguments, "0.5,0.9");
  const GridExport grid(arguments);
  Data data = ReadData(arguments);
  std::vector<Query> queries = TypedQueries(arguments, data);
  const Fit fit(std::move(data), levels.bands);
  if (queries.empty()) queries = RepresentativeQueries(fit);
  if (arguments.format == "csv") Note(fit.Reading());

  Report report = EmptyReport(fit, levels, arguments.format == "json");
  for (const auto& [point, shown] : queries) {
    const operators::Univariate distribution = fit.density.At(point);
    std::vector<double> masses(report.point_masses.size());
    std::ranges::transform(report.point_masses, masses.begin(),
                           [&](double x) { return distribution.Mass(x); });
    report.rows.push_back({shown,
                           io::Json::array({fit.Status(point), fit.RowsNear(point)}),
                           {distribution, levels, fit.BandAt(point)},
                           masses});
  }
  const std::string text = Render(report, arguments.format);
  grid.Write(fit, levels, queries);
  if (!arguments.plot.empty())
    plot::WriteFigure(arguments.plot, Panels(PicturesOf(fit, levels.quantiles, queries)));
  Print(text);
}

}  // namespace condop::cli
