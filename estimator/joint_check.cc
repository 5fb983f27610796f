#include "estimator/joint_check.h"

#include <fmt/ranges.h>

#include <Eigen/Core>
#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

#include "base/error.h"
#include "base/version.h"
#include "densities/sample_statistics.h"
#include "estimator/check_report.h"
#include "estimator/evaluation/comparison.h"
#include "estimator/evaluation/folds.h"
#include "estimator/evaluation/verdict.h"

namespace condop::estimator {
namespace {

using std::int64_t;

struct RowOutcome {
  int64_t unit = 0;
  double weight = 0;
  double loss = 0;
  double level = 0;  // Of the least region that holds the row.
};

// The last givens of `rows` are the targets after the first.
std::pair<Queries, Queries> GivensAndTargets(const JointModel& model, const Samples& rows,
                                             std::span<const int64_t> which) {
  Queries given{model.first().schema().given.size()};
  Queries targets{model.factors().size()};
  for (const int64_t i : which) {
    const Point point = rows.Given(i);
    given.values.append_range(std::span(point).first(given.givens));
    targets.values.push_back(rows.target[i]);
    targets.values.append_range(std::span(point).subspan(given.givens));
  }
  return {std::move(given), std::move(targets)};
}

std::vector<RowOutcome> Outcomes(const JointModel& model, const Samples& rows,
                                 std::span<const int64_t> which, const Units& units) {
  const auto [given, targets] = GivensAndTargets(model, rows, which);
  std::vector<RowOutcome> outcomes;
  for (const int64_t i : which) outcomes.push_back({units.Of(i), rows.Weight(i)});
  std::vector<double> squares(which.size());
  std::vector<double> uniforms(targets.values.size());
  Random random{19, static_cast<std::uint64_t>(which.empty() ? 0 : which[0])};
  for (double& uniform : uniforms) uniform = random.Uniform();
  model.ForEachFactor(given, targets, [&](int k, std::size_t row, const Answer& answer) {
    const std::size_t cell = row * targets.givens + k;
    const double x = targets.values[cell];
    const double u = answer.Cdf(x) - uniforms[cell] * answer.Mass(x);
    outcomes[row].loss -= answer.LogLikelihood(x);
    squares[row] += std::pow(densities::NormalQuantile(std::clamp(u, 1e-15, 1 - 1e-15)), 2);
  });
  for (std::size_t i = 0; i < squares.size(); ++i)
    outcomes[i].level = boost::math::gamma_p(model.size() / 2.0, squares[i] / 2);
  return outcomes;
}

JointDiagnostics Tallied(std::vector<RowOutcome> outcomes) {
  std::ranges::stable_sort(outcomes, {}, &RowOutcome::unit);
  const auto compare = [&](const auto& observed, double expected) {
    std::vector<Term> terms;
    for (const RowOutcome& o : outcomes)
      terms.push_back({o.unit, o.weight, observed(o), expected, expected * (1 - expected)});
    return Compare(terms, /*share=*/expected > 0);
  };
  const Comparison loss = compare([](const RowOutcome& o) { return o.loss; }, 0);
  JointDiagnostics result{.log_score = {loss.observed, loss.error}};
  for (std::size_t l = 0; l < kCoverageLevels.size(); ++l) {
    const double level = kCoverageLevels[l];
    result.coverage[l] =
        compare([&](const RowOutcome& o) { return o.level <= level ? 1.0 : 0.0; }, level);
  }
  return result;
}

// The rows in canonical form, with copies merged, and the units that are held out together.
std::pair<Samples, Units> WithUnits(const table::Schema& schema, const Samples& rows,
                                    std::vector<double> groups, HoldOut split) {
  Options options;
  for (std::size_t a = 0; a < schema.given.size(); ++a)
    options.category[a] = schema.given[a].kind == table::Kind::kCategory;
  Samples prepared = Prepared(rows, options, /*fewest_rows=*/1);
  Units units = FindUnits(prepared, options.Categories(rows.given.size()),
                          RowOrder(rows, std::move(groups)), split);
  return {std::move(prepared), std::move(units)};
}

Samples TestRows(const JointModel& model, table::Frame frame, const std::string& weights,
                 table::Notes& notes) {
  table::Schema schema = model.first().schema();
  for (const TableModel& factor : model.factors().subspan(1))
    schema.given.push_back(factor.schema().target);
  return WithContext(std::string(frame.origin.name), [&] {
    return ReadTestRows(std::move(frame), schema, /*exposure=*/false, weights, notes,
                        model.size() - 1);
  });
}

std::vector<int64_t> EveryRow(const Samples& rows) {
  std::vector<int64_t> which(rows.size());
  std::ranges::iota(which, 0);
  return which;
}

bool CoverageIsOff(const JointDiagnostics& result) {
  return std::ranges::any_of(result.coverage, [](const Comparison& share) {
    return ShareIsOff(share, kCoverageLevels.size());
  });
}

}  // namespace

bool JointDiagnostics::Passed() const {
  return !CoverageIsOff(*this) && std::ranges::all_of(marginals, &Diagnostics::Passed);
}

JointDiagnostics CheckJoint(const JointModel& model, HoldOut split) {
  // These come first, since they refuse a saved fit and a table that is too small.
  std::vector<Diagnostics> marginals;
  for (int k = 0; k < model.size(); ++k) marginals.push_back(model.Marginal(k).Check(split));
  Require(model.training() != nullptr, "a joint check needs several targets");
  const auto& [table, options] = *model.training();
  const auto [rows, units] = WithUnits(table.schema, table.rows, table.groups, split);
  const Folds folds = AssignFolds(rows.size(), units);
  std::vector<RowOutcome> outcomes;
  for (int fold = 0; fold < folds.count; ++fold) {
    const auto kept = [&](int64_t i) { return folds.of_row[i] != fold; };
    std::vector<int64_t> held = EveryRow(rows);
    std::erase_if(held, [&](int64_t i) { return kept(i) || !folds.scored[i]; });
    const JointModel refit =
        JointModel::Fit(TrainingTable{table.schema, rows.Where(kept)}, options);
    outcomes.append_range(Outcomes(refit, rows, held, units));
  }
  JointDiagnostics result = Tallied(std::move(outcomes));
  result.marginals = std::move(marginals);
  return result;
}

JointDiagnostics CheckJoint(const JointModel& model, const table::Frame& test,
                            const std::string& weights, table::Notes& notes, HoldOut split) {
  const auto [rows, units] =
      WithUnits(model.first().schema(), TestRows(model, test, weights, notes), {}, split);
  JointDiagnostics result = Tallied(Outcomes(model, rows, EveryRow(rows), units));
  table::Notes repeated;
  for (int k = 0; k < model.size(); ++k)
    result.marginals.push_back(model.Marginal(k).Check(test, weights, repeated, split));
  return result;
}

double ScoreJoint(const JointModel& model, table::Frame frame, const std::string& weights,
                  table::Notes& notes) {
  if (model.size() == 1) return model.first().Score(std::move(frame), weights, notes);
  const Samples rows = TestRows(model, std::move(frame), weights, notes);
  const auto [given, targets] = GivensAndTargets(model, rows, EveryRow(rows));
  const std::vector<double> terms = model.LogLikelihoods(given, targets);
  const Eigen::ArrayXd shares =
      Eigen::ArrayXd::NullaryExpr(rows.size(), [&](int64_t i) { return rows.Weight(i); });
  return (shares * Eigen::ArrayXd::Map(terms.data(), rows.size())).sum() / shares.sum();
}

std::string Verdict(const JointModel& model, const JointDiagnostics& result) {
  std::vector<std::string> faults;
  if (CoverageIsOff(result)) faults.emplace_back("the joint regions");
  for (int k = 0; k < model.size(); ++k) {
    if (!result.marginals[k].Passed()) faults.push_back(model.TargetNames()[k] + " alone");
  }
  return faults.empty() ? "Passed: these rows contradict neither the joint regions nor any target."
                        : fmt::format("Failed: the rows contradict {}.", fmt::join(faults, ", "));
}

io::Json CheckReport(const JointModel& model, const JointDiagnostics& result) {
  io::Json json = {{"version", kVersion},
                   {"target", model.TargetNames()},
                   {"passed", result.Passed()},
                   {"verdict", Verdict(model, result)},
                   {"joint_log_score",
                    {{"nats", result.log_score.mean}, {"standard_error", result.log_score.error}}}};
  for (const Comparison& share : result.coverage) {
    json["joint_coverage"][fmt::format("{:g}", share.expected)] = {
        {"observed", share.observed}, {"standard_error", share.error}, {"p_value", share.p_value}};
  }
  for (int k = 0; k < model.size(); ++k)
    json["targets"].push_back(CheckReport(model.Marginal(k), result.marginals[k]));
  return json;
}

}  // namespace condop::estimator
