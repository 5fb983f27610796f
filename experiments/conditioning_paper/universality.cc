// Theorem 3.7 and Corollary 3.9 made visible: the worst sup error of an operator on a Hoelder ball
// in X_delta, as its width and its modes grow.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "experiments/conditioning_paper/holder_ball.h"
#include "experiments/harness/experiment.h"
#include "experiments/harness/fields.h"
#include "operators/condition.h"

namespace condop::experiments {
namespace {

using densities::Field;

struct Options {
  int searches = 8;  // From the worst test cases.
  int search_steps = 500;

  CONDOP_SETTINGS(Options, searches, search_steps)
};

Task MakeTask(const RunSettings& settings) {
  const HolderBall ball = ReadHolderBall(settings.data);
  return SeededTask(settings, {.grid = {ball.nodes, ball.nodes}, .domain = ball},
                    [ball](Random& random) -> Example {
                      const Field p = ball.Draw(random);
                      return {Channels({p.values}),
                              Channels({operators::KernelCondition(p).values})};
                    });
}

double SupError(const Learned& model, const Field& p) {
  return (Values(model.Apply({Channels({p.values})})) - operators::KernelCondition(p).values)
      .abs()
      .maxCoeff();
}

// A random climb along the ball's boundary. The true worst case is at least what it finds.
double Search(const Learned& model, const HolderBall& ball, Eigen::MatrixXd best, int steps,
              Random& random) {
  double worst = SupError(model, ball.Member(best, 1));
  for (int step = 0; step < steps; ++step) {
    const Eigen::MatrixXd nudge = ball.Coefficients(random).normalized();
    const Eigen::MatrixXd next = best.normalized() + random.LogUniform(0.02, 0.5) * nudge;
    if (const double error = SupError(model, ball.Member(next, 1)); error > worst) {
      worst = error;
      best = next;
    }
  }
  return worst;
}

Results Test(const Trial& trial) {
  const auto options = ReadOptions<Options>(trial.options);
  RequireWithin("searches", options.searches, 1, trial.cases);
  Table table{"Sup error on the boundary of a Hoelder ball"};
  std::map<int, plot::Series> tested;
  std::map<int, plot::Series> searched;
  for (const auto& [name, settings, model] : trial.runs) {
    const HolderBall ball = ReadHolderBall(settings.data);
    std::vector<double> errors(trial.cases);
    std::vector<double> unchanged(trial.cases);
    ParallelFor(trial.cases, [&](std::int64_t i) {
      Random random = CaseRandom(Split::kTest, trial.seed, i);
      const Field p = ball.Member(ball.Coefficients(random), 1);
      errors[i] = SupError(model, p);
      unchanged[i] = (p.values - operators::KernelCondition(p).values).abs().maxCoeff();
    });
    std::vector<int> order(trial.cases);
    std::ranges::iota(order, 0);
    std::ranges::sort(order, std::greater(), [&](int i) { return errors[i]; });
    std::vector<double> found(options.searches);
    ParallelFor(options.searches, [&](std::int64_t s) {
      Random random = CaseRandom(Split::kTest, trial.seed, order[s]);
      found[s] = Search(model, ball, ball.Coefficients(random), options.search_steps, random);
    });

    const int width = model.architecture().value("width", 0);
    const double modes = model.architecture().value("modes", io::Json::array({0}))[0];
    table.rows.push_back({{"run", name},
                          {"parameters", model.CountParameters()},
                          {"median", Median(errors)},
                          {"worst tested", errors[order[0]]},
                          {"worst searched", std::ranges::max(found)},
                          {"worst tested, of p itself", std::ranges::max(unchanged)}});
    tested[width].points.push_back({modes, errors[order[0]]});
    searched[width].points.push_back({modes, std::ranges::max(found)});
  }
  const auto panel = [](std::string title, const std::map<int, plot::Series>& by_width) {
    std::vector<plot::Series> curves;
    for (const auto& [width, curve] : by_width) {
      curves.push_back({.points = curve.points,
                        .colour = plot::Palette(curves.size()),
                        .label = fmt::format("width {}", width)});
    }
    return CurvePanel(std::move(title), {"modes on each axis"},
                      {.label = "sup error", .logarithmic = true}, curves);
  };
  return {
      {table},
      {{"universality", {panel("Worst test case", tested), panel("Worst by search", searched)}}}};
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunExperiment(
      {"universality", "Measures the worst error of ever larger operators.", MakeTask, Test}, argc,
      argv);
}
