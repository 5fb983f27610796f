#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cli/commands/commands.h"
#include "cli/input/model.h"
#include "cli/output/report.h"
#include "estimator/check_report.h"
#include "estimator/description.h"
#include "estimator/joint_check.h"
#include "io/plot/figure.h"
#include "io/terminal/text_table.h"

namespace condop::cli {
namespace {

using estimator::Coverage;
using estimator::Diagnostics;
using estimator::kCoverageLevels;
using estimator::RangeText;
using estimator::Statistic;
using Style = plot::Series::Style;

constexpr std::size_t kMostShown = 3;

// Up to `most` givens. If there are many, those of the greatest worth.
std::vector<std::size_t> Foremost(const Diagnostics& result, std::size_t most) {
  std::vector<std::size_t> order(result.worth.size());
  std::ranges::iota(order, 0);
  if (order.size() > 2)
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t a) { return result.worth[a].mean; });
  order.resize(std::min(most, order.size()));
  return order;
}

using Lines = std::vector<std::vector<std::string>>;

std::string ScoreTable(const Diagnostics& result) {
  Lines lines = {{"estimate", "log score", "CRPS"}};
  for (const auto& [name, own] : result.Named())
    lines.push_back({name, fmt::format("{:.3f}", own.log_score), fmt::format("{:#.4g}", own.crps)});
  return io::AlignColumns(lines);
}

std::string WorthTable(const table::Schema& schema, const Diagnostics& result) {
  Lines lines = {{"given", "nats", "standard error"}};
  for (const std::size_t a : Foremost(result, result.worth.size()))
    lines.push_back({schema.given[a].name, fmt::format("{:.3f}", result.worth[a].mean),
                     fmt::format("{:.3f}", result.worth[a].error)});
  return io::AlignColumns(lines);
}

// The observed value, the expected and the error, to the error's second digit.
std::vector<std::string> Cells(Statistic statistic, const estimator::Comparison& comparison) {
  const double unit = statistic.kind == Statistic::Kind::kMean ? 1 : 100;
  std::vector<std::string> cells;
  for (const double value : {comparison.observed, comparison.expected, comparison.error}) {
    cells.push_back(std::isnan(value)      ? ""
                    : comparison.error > 0 ? Rounded(unit * value, 10 * unit * comparison.error)
                                           : fmt::format("{:.4g}", unit * value));
  }
  return cells;
}

std::string OverallTable(const Diagnostics& result) {
  Lines lines = {{"", "observed", "expected", "standard error"}};
  for (std::size_t k = 0; k < result.statistics.size(); ++k) {
    lines.push_back(Cells(result.statistics[k], result.coverage.comparisons[k]));
    lines.back().insert(lines.back().begin(), NameOf(result.statistics[k]));
  }
  return io::AlignColumns(lines);
}

// The mean, the commonest point mass and the coverage. JSON has the rest.
std::string GroupTable(const table::Schema& schema, const Diagnostics& result) {
  Lines lines = {{"given", "range", "rows", "mean", "expected", "error"}};
  std::size_t mass = 0;
  for (std::size_t k = 1; result.statistics[k].kind == Statistic::Kind::kMass; ++k) {
    const std::vector<estimator::Comparison>& all = result.coverage.comparisons;
    if (mass == 0 || all[k].observed > all[mass].observed) mass = k;
  }
  if (mass > 0) lines[0].insert(lines[0].end(), {NameOf(result.statistics[mass]), "expected"});
  for (const double level : kCoverageLevels)
    lines[0].push_back(NameOf(Statistic{Statistic::Kind::kInside, level}));
  for (const std::size_t a : Foremost(result, kMostShown)) {
    const table::Field& field = schema.given[a];
    for (const auto* const groups : {&result.by_given[a], &result.edges[a]}) {
      for (const Coverage& group : *groups) {
        std::vector<std::string>& line = lines.emplace_back(Cells({}, group.comparisons[0]));
        line.insert(line.begin(), {field.name + (groups == &result.edges[a] ? ", edge" : ""),
                                   RangeText(field, group.given, 6), fmt::to_string(group.rows)});
        const auto add = [&](double share) { line.push_back(fmt::format("{:.1f}", 100 * share)); };
        if (mass > 0) add(group.comparisons[mass].observed);
        if (mass > 0) add(group.comparisons[mass].expected);
        for (const double share : group.shares) add(share);
      }
    }
  }
  return io::AlignColumns(lines);
}

std::string Table(const estimator::TableModel& model, const Diagnostics& result) {
  const table::Schema& schema = model.schema();
  return fmt::format(
      "Target {}, given {}. Scored on {} {}.\n{}.\n\nLower is better:\n\n{}\n"
      "Each given's worth, or how much the log score rises without it:\n\n{}\n"
      "The mean, and the percentage of rows at point masses, in intervals and beyond "
      "quantiles:\n\n{}\n"
      "Likewise along the givens:\n\n{}\n"
      "The share of rows in each tenth of the forecast (the PIT), ideally 0.100:\n\n{:.3f}\n\n{}\n",
      schema.target.name, ListGivens(model), result.coverage.rows, DescribeSplit(result),
      DescribeTarget(model), ScoreTable(result), WorthTable(schema, result), OverallTable(result),
      GroupTable(schema, result), fmt::join(result.pit, "  "),
      fmt::join(Verdict(schema, result), "\n"));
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
  for (const Coverage& group : groups) panel.x.names.push_back(RangeText(field, group.given, 3));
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

// Calls check(frame, weights, notes) on the rows of --test.
auto OnTestRows(const Arguments& arguments, const estimator::JointModel& model, const auto& check) {
  const table::Schema& schema = model.first().schema();
  std::vector<std::string> names = schema.GivenNames();
  names.append_range(model.TargetNames());
  const io::TableFile file(arguments.rows, {names});
  table::Notes notes;
  auto result = check(ReadFrame(file, std::vector(schema.weights.empty() ? 0 : 1, schema.weights)),
                      schema.weights, notes);
  PrintNotes(notes);
  return result;
}

void NoteBlocks(estimator::HoldOut asked, const Diagnostics& result) {
  if (asked == estimator::HoldOut::kAuto && result.split == estimator::HoldOut::kOrdered)
    Note(
        "neighbouring rows depend on each other, so they are kept together in blocks; --split "
        "random overrides that");
}

void CheckOne(const Arguments& arguments, const estimator::JointModel& joint,
              estimator::HoldOut split) {
  const estimator::TableModel& model = joint.first();
  const Diagnostics result =
      arguments.rows.empty()
          ? model.Check(split)
          : OnTestRows(arguments, joint, [&](table::Frame test, const auto& weights, auto& notes) {
              return model.Check(std::move(test), weights, notes, split);
            });
  NoteBlocks(split, result);
  if (!arguments.plot.empty()) {
    std::vector<plot::Panel> panels = {PitPanel(result)};
    for (const std::size_t a : Foremost(result, kMostShown))
      panels.push_back(CoveragePanel(model.schema().given[a], result.by_given[a]));
    plot::WriteFigure(arguments.plot, panels);
  }
  Print(arguments.format == "json" ? io::DumpJson(CheckReport(model, result), 2) + "\n"
                                   : Table(model, result));
}

std::string JointTable(const estimator::JointModel& model,
                       const estimator::JointDiagnostics& result) {
  std::string text;
  for (int k = 0; k < model.size(); ++k)
    text += Table(model.Marginal(k), result.marginals[k]) + "\n";
  Lines lines = {{"", "observed", "expected", "standard error"}};
  for (const estimator::Comparison& share : result.coverage) {
    const Statistic inside{Statistic::Kind::kInside, share.expected};
    lines.push_back(Cells(inside, share));
    lines.back().insert(lines.back().begin(), NameOf(inside));
  }
  return text + fmt::format(
                    "All the targets together have the log score {:.3f}, with a standard error of "
                    "{:.3f}.\nThe percentage of rows in their joint regions:\n\n{}\n{}\n",
                    result.log_score.mean, result.log_score.error, io::AlignColumns(lines),
                    Verdict(model, result));
}

void CheckSeveral(const Arguments& arguments, const estimator::JointModel& model,
                  estimator::HoldOut split) {
  const estimator::JointDiagnostics result =
      arguments.rows.empty()
          ? CheckJoint(model, split)
          : OnTestRows(arguments, model, [&](const auto& test, const auto& weights, auto& notes) {
              return CheckJoint(model, test, weights, notes, split);
            });
  NoteBlocks(split, result.marginals[0]);
  if (!arguments.plot.empty()) {
    std::vector<plot::Panel> panels;
    for (int k = 0; k < model.size(); ++k)
      panels.emplace_back(PitPanel(result.marginals[k])).title += " of " + model.TargetNames()[k];
    plot::WriteFigure(arguments.plot, panels);
  }
  Print(arguments.format == "json" ? io::DumpJson(CheckReport(model, result), 2) + "\n"
                                   : JointTable(model, result));
}

}  // namespace

void RunCheck(const Arguments& arguments) {
  const estimator::JointModel model = OpenModel(arguments);
  (model.size() == 1 ? CheckOne : CheckSeveral)(arguments, model,
                                                estimator::HoldOutNamed(arguments.split));
}

}  // namespace condop::cli
