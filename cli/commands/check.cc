#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/fit.h"
#include "cli/output/report.h"
#include "estimator/diagnostics.h"
#include "io/plot/figure.h"
#include "io/terminal/text_table.h"

namespace condop::cli {
namespace {

using estimator::Coverage;
using estimator::Diagnostics;
using estimator::kCoverageLevels;
using Style = plot::Series::Style;

std::array<std::pair<const char*, estimator::Scores>, 3> Named(const Diagnostics& result) {
  return {{{"condop", result.ours},
           {"plug_in", result.plug_in},
           {"unconditional", result.unconditional}}};
}

std::string RangeText(const Data& data, std::size_t axis, const Coverage& group, int digits) {
  const std::string lower = Plain(data.Show(axis, group.given.lower), digits);
  return group.given.lower == group.given.upper ? lower
                                                : lower + " to " + Plain(group.given.upper, digits);
}

io::Json Shares(const Coverage& coverage) {
  io::Json shares;
  for (std::size_t k = 0; k < kCoverageLevels.size(); ++k)
    shares[fmt::to_string(kCoverageLevels[k])] = coverage.shares[k];
  return shares;
}

std::string Json(const Fit& fit, const Diagnostics& result) {
  const Data& data = fit.data;
  io::Json json = {{"version", kVersion}};
  json.update(data.About());
  json.update({{"effective_rows", fit.density.effective_rows()},
               {"target_type", fit.density.target_facts().Type()},
               {"folds", result.folds},
               {"rows_scored", result.coverage.rows}});
  for (const auto& [name, scores] : Named(result)) {
    json["log_score"][name] = scores.log_score;
    json["crps"][name] = scores.crps;
  }
  json["coverage"] = Shares(result.coverage);
  for (std::size_t a = 0; a < result.by_given.size(); ++a) {
    for (const Coverage& group : result.by_given[a]) {
      json["coverage_by_given"].push_back({{"given", data.given[a].name},
                                           {"from", data.Show(a, group.given.lower)},
                                           {"to", data.Show(a, group.given.upper)},
                                           {"rows", group.rows},
                                           {"coverage", Shares(group)}});
    }
  }
  json["pit_histogram"] = result.pit;
  return io::DumpJson(json, 2) + "\n";
}

std::string Table(const Fit& fit, const Diagnostics& result) {
  const Data& data = fit.data;
  std::vector<std::vector<std::string>> scores = {{"estimate", "log score", "CRPS"}};
  for (const auto& [name, own] : Named(result))
    scores.push_back(
        {name, fmt::format("{:.3f}", own.log_score), fmt::format("{:#.4g}", own.crps)});

  std::vector<std::vector<std::string>> coverage = {{"given", "range", "rows"}};
  for (const double level : kCoverageLevels)
    coverage[0].push_back(fmt::format("in {:g}%", 100 * level));
  const auto add = [&](const std::string& name, const std::string& range, const Coverage& group) {
    coverage.push_back({name, range, fmt::to_string(group.rows)});
    for (const double share : group.shares)
      coverage.back().push_back(fmt::format("{:.1f}", 100 * share));
  };
  add("all", "", result.coverage);
  for (std::size_t a = 0; a < result.by_given.size(); ++a) {
    for (const Coverage& group : result.by_given[a])
      add(data.given[a].name, RangeText(data, a, group, 6), group);
  }
  return fmt::format(
      "Target {}, given {}. Scored on {} {}.\n{}.\n\nLower is better:\n\n{}\n"
      "The percentage of rows inside the central intervals:\n\n{}\n"
      "The share of rows in each tenth of the forecast (the PIT), ideally 0.100:\n\n{:.3f}\n",
      data.target.name, fmt::join(data.GivenNames(), " and "), result.coverage.rows,
      result.folds > 1 ? fmt::format("rows, by {}-fold cross-validation", result.folds)
                       : "unseen rows",
      fit.Reading(), io::AlignColumns(scores), io::AlignColumns(coverage),
      fmt::join(result.pit, "  "));
}

plot::Panel PitPanel(const Diagnostics& result) {
  plot::Series bars{Style::kLine, {}, plot::Palette(0), 1.4, "observed"};
  for (int k = 0; k < 10; ++k)
    bars.points.insert(bars.points.end(),
                       {{k / 10.0, result.pit[k]}, {(k + 1) / 10.0, result.pit[k]}});
  return {"PIT histogram",
          {"the forecast's CDF at the true value"},
          {"share of the rows", 0, std::max(0.2, 1.1 * std::ranges::max(result.pit))},
          {},
          {{Style::kArea, bars.points, plot::Palette(0, 0.2)},
           bars,
           {Style::kDashed, {{0, 0.1}, {1, 0.1}}, {}, 1, "ideal"}}};
}

plot::Panel CoveragePanel(const Data& data, std::size_t axis, const std::vector<Coverage>& groups) {
  plot::Panel panel{"Coverage",
                    {data.given[axis].name, -0.5, static_cast<double>(groups.size()) - 0.5},
                    {"share of the rows inside"}};
  for (const Coverage& group : groups) panel.x.names.push_back(RangeText(data, axis, group, 3));
  for (std::size_t k = 0; k < kCoverageLevels.size(); ++k) {
    const double level = kCoverageLevels[k];
    plot::Series dots{
        Style::kDots, {}, plot::Palette(k), 3, fmt::format("central {:g}% interval", 100 * level)};
    for (std::size_t g = 0; g < groups.size(); ++g)
      dots.points.push_back({static_cast<double>(g), groups[g].shares[k]});
    panel.series.push_back(
        {Style::kDashed, {{panel.x.lower, level}, {panel.x.upper, level}}, plot::Palette(k), 1});
    panel.series.push_back(std::move(dots));
  }
  return panel;
}

}  // namespace

void RunCheck(const Arguments& arguments) {
  const Fit fit(ReadData(arguments));
  const Data& data = fit.data;
  std::optional<estimator::Samples> test;
  if (!arguments.rows.empty()) test = ReadTestRows(arguments, data);
  const Diagnostics result = Diagnose(data.ToSamples(), data.options, std::move(test));
  if (!arguments.plot.empty()) {
    std::vector<plot::Panel> panels = {PitPanel(result)};
    for (std::size_t a = 0; a < result.by_given.size(); ++a)
      panels.push_back(CoveragePanel(data, a, result.by_given[a]));
    plot::WriteFigure(arguments.plot, panels);
  }
  Print(arguments.format == "json" ? Json(fit, result) : Table(fit, result));
}

}  // namespace condop::cli
