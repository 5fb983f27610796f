#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "cli/commands/commands.h"
#include "cli/input/model.h"
#include "cli/output/report.h"
#include "estimator/description.h"
#include "io/plot/figure.h"
#include "io/terminal/text_table.h"

namespace condop::cli {
namespace {

using estimator::Coverage;
using estimator::Diagnostics;
using estimator::kCoverageLevels;
using Style = plot::Series::Style;

constexpr std::size_t kMostShown = 3;

// Up to `most` givens. If there are many, those of the greatest worth.
std::vector<std::size_t> Foremost(const Diagnostics& result, std::size_t most) {
  std::vector<std::size_t> order(result.worth.size());
  std::iota(order.begin(), order.end(), 0);
  if (order.size() > 2)
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t a) { return result.worth[a].mean; });
  order.resize(std::min(most, order.size()));
  return order;
}

std::string RangeText(const table::Field& field, const Coverage& group, int digits) {
  const auto& [lower, upper] = group.given;
  return field.Show(lower, digits) + (lower == upper ? "" : " to " + field.Show(upper, digits));
}

std::string Table(const estimator::TableModel& model, const Diagnostics& result) {
  const table::Schema& schema = model.schema();
  std::vector<std::vector<std::string>> scores = {{"estimate", "log score", "CRPS"}};
  for (const auto& [name, own] : result.Named())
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
  std::vector<std::vector<std::string>> worth = {{"given", "nats", "standard error"}};
  for (const std::size_t a : Foremost(result, result.worth.size()))
    worth.push_back({schema.given[a].name, fmt::format("{:.3f}", result.worth[a].mean),
                     fmt::format("{:.3f}", result.worth[a].error)});
  for (const std::size_t a : Foremost(result, kMostShown)) {
    for (const Coverage& group : result.by_given[a])
      add(schema.given[a].name, RangeText(schema.given[a], group, 6), group);
  }
  return fmt::format(
      "Target {}, given {}. Scored on {} {}.\n{}.\n\nLower is better:\n\n{}\n"
      "Each given's worth, or how much the log score rises without it:\n\n{}\n"
      "The percentage of rows inside the central intervals:\n\n{}\n"
      "The share of rows in each tenth of the forecast (the PIT), ideally 0.100:\n\n{:.3f}\n",
      schema.target.name, ListGivens(model), result.coverage.rows,
      result.folds > 1 ? fmt::format("rows, by {}-fold cross-validation", result.folds)
                       : "unseen rows",
      DescribeTarget(model), io::AlignColumns(scores), io::AlignColumns(worth),
      io::AlignColumns(coverage), fmt::join(result.pit, "  "));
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

plot::Panel CoveragePanel(const table::Field& field, const std::vector<Coverage>& groups) {
  plot::Panel panel{"Coverage",
                    {field.name, -0.5, std::max(1.0, static_cast<double>(groups.size())) - 0.5},
                    {"share of the rows inside"}};
  for (const Coverage& group : groups) panel.x.names.push_back(RangeText(field, group, 3));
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
  const estimator::TableModel model = OpenModel(arguments);
  const table::Schema& schema = model.schema();
  const Diagnostics result = [&] {
    if (arguments.rows.empty()) return model.Check();
    std::vector<std::string> names = schema.GivenNames();
    names.push_back(schema.target.name);
    const io::TableFile file(arguments.rows, {names});
    table::Notes notes;
    Diagnostics tested =
        model.Check(ReadFrame(file, std::vector(schema.weights.empty() ? 0 : 1, schema.weights)),
                    schema.weights, notes);
    PrintNotes(notes);
    return tested;
  }();
  if (!arguments.plot.empty()) {
    std::vector<plot::Panel> panels = {PitPanel(result)};
    for (const std::size_t a : Foremost(result, kMostShown))
      panels.push_back(CoveragePanel(schema.given[a], result.by_given[a]));
    plot::WriteFigure(arguments.plot, panels);
  }
  Print(arguments.format == "json" ? io::DumpJson(CheckReport(model, result), 2) + "\n"
                                   : Table(model, result));
}

}  // namespace condop::cli
