#include "estimator/check_report.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/version.h"
#include "estimator/description.h"

namespace condop::estimator {
namespace {

using Kind = Statistic::Kind;

std::string Sentence(const table::Schema& schema, const Fault& fault) {
  const auto& [observed, expected, error, p_value, spread] = fault.comparison;
  const auto [kind, value] = fault.statistic;
  const std::string where = fault.axis < 0
                                ? "Overall"
                                : fmt::format("Where {} is {}", schema.given[fault.axis].name,
                                              RangeText(schema.given[fault.axis], fault.given, 4));
  if (kind == Kind::kMean) {
    const double decades = std::log10(std::abs(observed / (observed - expected)));
    return fmt::format(
        "{0}, the mean of {1} is {2:.{5}g}, and the forecasts expect {3:.{5}g} (standard error "
        "{4:.2g}).",
        where, schema.target.name, observed, expected, error,
        4 + static_cast<int>(std::clamp(decades, 0.0, 12.0)));
  }
  const std::string event =
      kind == Kind::kMass     ? fmt::format("have {} = {}", schema.target.name, value)
      : kind == Kind::kInside ? fmt::format("lie in the central {:g}% interval", 100 * value)
                              : fmt::format("lie {} the {:g}% quantile",
                                            kind == Kind::kBelow ? "below" : "above", 100 * value);
  return fmt::format(
      "{}, {:.3g}% of the rows {}, and the forecasts expect {:.3g}% (standard error {:.2g}).",
      where, 100 * observed, event, 100 * expected, 100 * error);
}

// The surest of each kind, overall and along each given.
std::vector<std::string> FaultSentences(const table::Schema& schema, const Diagnostics& result) {
  constexpr std::size_t kMost = 5;
  std::vector<std::string> sentences;
  if (result.behind_unconditional)
    sentences.emplace_back("The forecasts are worse than with no givens.");
  if (result.behind_plug_in) sentences.emplace_back("A plain kernel estimate scores better.");
  std::set<std::pair<Kind, int>> said;
  for (const Fault& fault : result.faults) {
    if (sentences.size() < kMost && said.emplace(fault.statistic.kind, fault.axis).second)
      sentences.push_back(Sentence(schema, fault));
  }
  return sentences;
}

io::Json JsonOf(const Comparison& c) {
  return {{"observed", c.observed}, {"expected", c.expected}, {"standard_error", c.error}};
}

io::Json JsonOf(const Diagnostics& result, const Coverage& group) {
  io::Json json;
  for (std::size_t k = 0; k < result.statistics.size(); ++k) {
    const auto [kind, value] = result.statistics[k];
    io::Json comparison = JsonOf(group.comparisons[k]);
    const std::string key = fmt::to_string(value);
    if (kind == Kind::kMean) {
      json["mean"] = std::move(comparison);
    } else if (kind == Kind::kMass) {
      comparison["value"] = value;
      json["point_masses"].push_back(std::move(comparison));
    } else if (kind == Kind::kInside) {
      json["coverage"][key] = group.comparisons[k].observed;
      json["coverage_standard_error"][key] = group.comparisons[k].error;
    } else {
      json[kind == Kind::kBelow ? "below" : "above"][key] = std::move(comparison);
    }
  }
  return json;
}

io::Json JsonOf(const table::Schema& schema, const Diagnostics& result,
                const std::vector<std::vector<Coverage>>& groups) {
  io::Json list = io::Json::array();
  for (std::size_t a = 0; a < groups.size(); ++a) {
    const table::Field& field = schema.given[a];
    for (const Coverage& group : groups[a]) {
      list.push_back({{"given", field.name},
                      {"from", Shown(field, group.given.lower)},
                      {"to", Shown(field, group.given.upper)},
                      {"rows", group.rows}});
      list.back().update(JsonOf(result, group));
    }
  }
  return list;
}

}  // namespace

std::string NameOf(Statistic statistic) {
  const auto [kind, value] = statistic;
  if (kind == Kind::kMean) return "mean";
  if (kind == Kind::kMass) return fmt::format("at {}", value);
  return fmt::format("{} {:g}%",
                     kind == Kind::kInside  ? "in"
                     : kind == Kind::kBelow ? "below"
                                            : "above",
                     100 * value);
}

std::string RangeText(const table::Field& field, operators::Interval range, int digits) {
  const auto [lower, upper] = range;
  return field.Show(lower, digits) + (lower == upper ? "" : " to " + field.Show(upper, digits));
}

std::string DescribeSplit(const Diagnostics& result) {
  const std::string units =
      result.units == 0
          ? ""
          : fmt::format(" in {} {}", result.units,
                        result.split == HoldOut::kGroups ? "groups" : "blocks of neighbours");
  return result.folds > 1 ? fmt::format("rows{}, by {}-fold cross-validation", units, result.folds)
                          : "unseen rows" + units;
}

std::vector<std::string> Verdict(const table::Schema& schema, const Diagnostics& result) {
  constexpr std::int64_t kFewRows = 200;
  std::vector<std::string> sentences = FaultSentences(schema, result);
  sentences.insert(
      sentences.begin(),
      result.Passed()
          ? "Passed: the unseen rows agree with the forecasts, within chance or a small margin."
          : "Failed: the unseen rows contradict the forecasts.");
  if (result.Passed() && (result.coverage.rows < kFewRows || result.units > 0)) {
    sentences.push_back(result.units > 0
                            ? fmt::format("The evidence is that of {} {}, not of single rows.",
                                          result.units,
                                          result.split == HoldOut::kGroups ? "groups" : "blocks")
                            : "With so few rows, only a large fault could show.");
  }
  const Comparison& gain = result.against_unconditional;
  if (gain.observed < gain.expected && gain.p_value < 0.05) {
    sentences.push_back(fmt::format("The givens gain {:.3f} nats (standard error {:.3f}).",
                                    gain.expected - gain.observed, gain.error));
  } else if (!result.behind_unconditional) {
    sentences.emplace_back("The givens gain nothing beyond chance.");
  }
  return sentences;
}

io::Json CheckReport(const TableModel& model, const Diagnostics& result) {
  const table::Schema& schema = model.schema();
  io::Json json = {{"version", kVersion}};
  json.update(About(model));
  json.update({{"passed", result.Passed()},
               {"verdict", fmt::to_string(fmt::join(Verdict(schema, result), " "))},
               {"split", NameOf(result.split)},
               {"folds", result.folds},
               {"rows_scored", result.coverage.rows}});
  for (const auto& [name, scores] : result.Named()) {
    json["log_score"][name] = scores.log_score;
    json["crps"][name] = scores.crps;
  }
  for (const auto& [name, c] : {std::pair("plug_in", result.against_plug_in),
                                {"unconditional", result.against_unconditional}})
    json["gain_over"][name] = {{"nats", c.expected - c.observed}, {"standard_error", c.error}};
  json.update(JsonOf(result, result.coverage));
  json["coverage_by_given"] = JsonOf(schema, result, result.by_given);
  json["coverage_at_edges"] = JsonOf(schema, result, result.edges);
  for (std::size_t a = 0; a < result.worth.size(); ++a) {
    json["worth"].push_back({{"given", schema.given[a].name},
                             {"nats", result.worth[a].mean},
                             {"standard_error", result.worth[a].error}});
  }
  json["pit_histogram"] = result.pit;
  return json;
}

}  // namespace condop::estimator
