#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/fit.h"
#include "cli/grid_export.h"
#include "cli/picture.h"
#include "cli/report.h"

namespace condop::cli {
namespace {

std::vector<double> RepresentativeValues(const estimator::GivenValues& given) {
  std::vector<double> values;
  for (const double level : {0.1, 0.3, 0.5, 0.7, 0.9}) values.push_back(given.Quantile(level));
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

Picture PictureOf(const Fit& fit, const Levels& levels, std::vector<Slice> slices) {
  const plot::Scale given = ScaleOf(fit.given.name, fit.given.values);
  const auto conditional = [&fit, reach = (given.upper - given.lower) / 25](double value) {
    // A little past the data is drawn too, so that a lone value still shows as a band.
    const bool near = fit.density.given().RowsWithin(value, reach) > 0;
    return near || !fit.density.given().Extrapolates(value) ? std::optional(fit.density.At(value))
                                                            : std::nullopt;
  };
  return {.target = ScaleOf(fit.target.name, fit.target.values),
          .given = given,
          .conditional = conditional,
          .quantiles = levels.quantiles,
          .slices = std::move(slices),
          .sample_targets = fit.target.values,
          .sample_givens = fit.given.values};
}

}  // namespace

void RunCondition(const Arguments& arguments) {
  const Levels levels(arguments, "0.5,0.9");
  const GridExport grid(arguments);
  std::vector<double> queries = QueryValues(arguments);
  const Fit fit = FitTable(arguments);
  const estimator::GivenValues& given = fit.density.given();
  if (queries.empty()) queries = RepresentativeValues(given);

  Report report{.heading = fmt::format(
                    "Target {}, given {}, from {} rows. Near means within {:.2g}.\n",
                    fit.target.name, fit.given.name, fit.target.values.size(), given.radius()),
                .about = {{"model_sha256", arguments.format == "json" ? fit.model.Hash() : ""},
                          {"target", fit.target.name},
                          {"given", fit.given.name},
                          {"rows", fit.target.values.size()},
                          {"rows_left_out", fit.rows_left_out},
                          {"near_radius", given.radius()}},
                .given_name = fit.given.name,
                .fact_names = {"status", "rows_near"},
                .levels = levels};
  std::vector<Slice> slices;
  for (const double value : queries) {
    slices.push_back({value, fit.density.At(value), given.Extrapolates(value)});
    report.rows.push_back(
        {value,
         io::Json::array({fit.Status(value), given.RowsWithin(value, given.radius())}),
         {slices.back().distribution, levels}});
  }
  const std::string text = Render(report, arguments.format);
  grid.Write(fit, queries);
  if (!arguments.plot.empty()) {
    plot::WriteFigure(arguments.plot, Panels(PictureOf(fit, levels, std::move(slices))));
  }
  Print(text);
}

}  // namespace condop::cli
