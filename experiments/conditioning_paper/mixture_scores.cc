#include "experiments/conditioning_paper/mixture_scores.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/error.h"
#include "base/parallel.h"
#include "densities/marginals.h"
#include "densities/mixture_fit.h"
#include "experiments/harness/fields.h"
#include "operators/condition.h"

namespace condop::experiments {

using densities::Field;
using densities::LogField;

Estimator FromModel(std::string name, Learned model) {
  std::string built_in = BuiltIn(model);
  return {std::move(name), true, std::move(built_in),
          [model = std::move(model)](const MixtureCase& c) { return Predict(model, c.seen); }};
}

Estimator Division(std::string name) {
  return {std::move(name), false, "the division", [](const MixtureCase& c) {
            return Exp(operators::KernelCondition(c.seen.joint)).values;
          }};
}

Estimator FlooredPlugIn(double floor) {
  return {"plug-in, floored", false, fmt::format("division by max(marginal, {})", floor),
          [floor](const MixtureCase& c) -> Eigen::ArrayXXd {
            const densities::Field joint = Exp(c.seen.joint);
            return joint.values.rowwise() / GivenMarginal(joint).max(floor).transpose();
          }};
}

Estimator OracleMle() {
  return {"maximum likelihood", false, "the family, K, and the truth as a start",
          [](const MixtureCase& c) {
            return Exp(LogKernel(FitMixture(c.seen.samples, c.truth), c.seen.joint.domain)).values;
          }};
}

io::Json Score::Row(int parts) const {
  return {{"K", parts},
          {"model", estimator.name},
          {"learned", estimator.learned},
          {"built in", estimator.built_in},
          {"median", Median(errors)},
          {"max", std::ranges::max(errors)},
          {"median, box", Median(box_errors)},
          {"max, box", std::ranges::max(box_errors)}};
}

std::vector<Score> TestSet::Evaluate(const std::vector<Estimator>& estimators) const {
  std::vector<Score> scores;
  for (const Estimator& estimator : estimators)
    scores.push_back({estimator, std::vector<double>(cases), std::vector<double>(cases)});
  ParallelFor(cases, [&](std::int64_t i) {
    const MixtureCase drawn = Case(i);
    const LogField logs = LogKernel(drawn.truth, drawn.seen.joint.domain);
    const Field closed = Exp(logs);
    const Field boxed = Exp(operators::KernelCondition(logs));
    for (Score& score : scores) {
      const Eigen::ArrayXXd estimate =
          WithContext(score.estimator.name, [&] { return score.estimator.kernel(drawn); });
      Require(estimate.allFinite(), "{} is not finite on test case {}", score.estimator.name, i);
      score.errors[i] = RelativeL1(estimate, closed.values);
      score.box_errors[i] = RelativeL1(estimate, boxed.values);
    }
  });
  return scores;
}

std::vector<plot::Panel> TestSet::MedianFigure(const Score& score) const {
  const std::size_t index = MedianIndex(score.errors);
  const MixtureCase drawn = Case(static_cast<std::int64_t>(index));
  const densities::Domain& domain = drawn.seen.joint.domain;
  const Field truth = Exp(LogKernel(drawn.truth, domain));
  const Field estimate{domain, score.estimator.kernel(drawn)};
  const double top = truth.values.maxCoeff();
  std::vector<plot::Panel> panels = {
      FieldPanel(access == Access::kKde ? "Kernel estimate of the joint" : "Joint density",
                 Exp(access == Access::kKde ? drawn.seen.joint : LogJoint(drawn.truth, domain))),
      FieldPanel("True conditional", truth, top), FieldPanel(score.estimator.name, estimate, top),
      FieldPanel(fmt::format("Error: {:.3g} in relative L1", score.errors[index]),
                 {domain, (estimate.values - truth.values).abs()})};
  const Eigen::MatrixXd& seen =
      drawn.seen.samples.size() > 0 ? drawn.seen.samples : drawn.seen.scattered;
  if (seen.size() > 0) {
    plot::Series dots{plot::Series::Style::kDots, {}, {0x222222, 0.4}, 0.6};
    for (const auto& z : seen.colwise()) dots.points.push_back({z[1], z[0]});
    panels.front().series.push_back(std::move(dots));
  }
  return panels;
}

std::vector<Contest> Contests(const Trial& trial, Access access) {
  const auto key = [](const MixtureData& d) {
    return std::tie(d.parts, d.nodes, d.samples, d.range);
  };
  std::vector<Contest> contests;
  for (const Run& run : trial.runs) {
    const MixtureData data = ReadMixtureData(run.settings.data);
    auto found = std::ranges::find_if(
        contests, [&](const Contest& contest) { return key(contest.test.data) == key(data); });
    if (found == contests.end())
      found = contests.insert(found, Contest{{data, access, trial.cases, trial.seed}, {}});
    found->estimators.push_back(FromModel(run.name, run.model));
  }
  return contests;
}

Results Compare(const Trial& trial, Access access, const Estimator& reference,
                const std::string& title, const std::string& prefix) {
  Results results{{{title + ": relative L1"}}};
  for (auto& [test, estimators] : Contests(trial, access)) {
    estimators.push_back(reference);
    for (const Score& score : test.Evaluate(estimators)) {
      results.tables.front().rows.push_back(score.Row(test.data.parts));
      if (score.estimator.learned)
        results.figures[prefix + score.estimator.name] = test.MedianFigure(score);
    }
  }
  return results;
}

}  // namespace condop::experiments
