// Theorem 3.8: an AugNO learns Psi*(p, y) on a Hoelder ball in X_delta, for y anywhere in E.
#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"
#include "densities/marginals.h"
#include "experiments/conditioning_paper/holder_ball.h"
#include "experiments/harness/experiment.h"
#include "experiments/harness/fields.h"
#include "operators/condition.h"

namespace condop::experiments {
namespace {

using Eigen::ArrayXd;

struct Query {
  Query(const HolderBall& ball, Random& random)
      : joint(ball.Draw(random)),
        given(random.Uniform()),
        truth(operators::Condition(joint, Eigen::VectorXd::Constant(1, given)).density) {}

  [[nodiscard]] Example AsExample() const {
    return {Channels({joint.values}),
            {{truth.size(), 1}, Channels({truth}).values},
            {{1}, {static_cast<float>(given)}}};
  }

  densities::Field joint;
  double given;
  ArrayXd truth;
};

Task MakeTask(const RunSettings& settings) {
  const HolderBall ball = ReadHolderBall(settings.data);
  return SeededTask(settings, {.grid = {ball.nodes, ball.nodes}, .domain = ball},
                    [ball](Random& random) { return Query(ball, random).AsExample(); });
}

plot::Panel Slice(std::string title, const Query& query, const ArrayXd& estimate) {
  const auto curve = [&](const ArrayXd& values, int colour, std::string label) {
    plot::Series series{.colour = plot::Palette(colour), .label = std::move(label)};
    for (Eigen::Index i = 0; i < values.size(); ++i)
      series.points.push_back({query.joint.domain.target.Point(i)[0], values[i]});
    return series;
  };
  return CurvePanel(fmt::format("{}, at given = {:.2f}", title, query.given), {"target"},
                    {"density"},
                    {curve(TargetMarginal(query.joint), 2, "marginal"),
                     curve(query.truth, 0, "true conditional"), curve(estimate, 1, "AugNO")});
}

Results Test(const Trial& trial) {
  Results results{{{"In-context conditioning on a Hoelder ball"}}};
  const auto score = [&](const std::string& name, const HolderBall& ball, const auto& estimate) {
    std::vector<double> sup(trial.cases);
    std::vector<double> l1(trial.cases);
    ParallelFor(trial.cases, [&](std::int64_t i) {
      Random random = CaseRandom(Split::kTest, trial.seed, i);
      const Query query(ball, random);
      const ArrayXd answer = estimate(query);
      sup[i] = (answer - query.truth).abs().maxCoeff();
      l1[i] = RelativeL1(answer, query.truth);
    });
    results.tables.front().rows.push_back({{"model", name},
                                           {"median sup", Median(sup)},
                                           {"max sup", std::ranges::max(sup)},
                                           {"median relative L1", Median(l1)},
                                           {"max relative L1", std::ranges::max(l1)}});
    return sup;
  };
  for (const Run& run : trial.runs) {
    const HolderBall ball = ReadHolderBall(run.settings.data);
    const auto estimate = [&](const Query& query) -> ArrayXd {
      return Values(run.model.Apply(query.AsExample()));
    };
    const std::vector<double> sup = score(run.name, ball, estimate);
    const auto draw = [&](std::string title, std::size_t index) {
      Random random = CaseRandom(Split::kTest, trial.seed, static_cast<std::int64_t>(index));
      const Query query(ball, random);
      results.figures["in_context_" + run.name].push_back(
          Slice(std::move(title), query, estimate(query)));
    };
    draw("Median case", MedianIndex(sup));
    draw("Worst case", std::ranges::max_element(sup) - sup.begin());
  }
  score("ignoring the given", ReadHolderBall(trial.runs.back().settings.data),
        [](const Query& query) { return TargetMarginal(query.joint); });
  return results;
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunExperiment(
      {"in_context", "Learns the conditional at one value of the given.", MakeTask, Test}, argc,
      argv);
}
