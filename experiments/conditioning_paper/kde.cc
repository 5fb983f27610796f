// Table 2 and Figure 2 of the conditioning paper: operators trained on exact joints, and the
// plug-in estimator, given kernel estimates.
#include "base/error.h"
#include "experiments/conditioning_paper/mixture_scores.h"

namespace condop::experiments {
namespace {

struct Options {
  double marginal_floor = kMarginalFloor;

  CONDOP_SETTINGS(Options, marginal_floor)
};

plot::Panel Against(const Score& model, const Score& plug_in) {
  plot::Series dots{plot::Series::Style::kDots, {}, plot::Palette(0, 0.5), 1.2, "test cases"};
  for (std::size_t i = 0; i < model.errors.size(); ++i)
    dots.points.push_back({plug_in.errors[i], model.errors[i]});
  return CurvePanel("Relative L1", {plug_in.estimator.name}, {model.estimator.name},
                    {dots, {plot::Series::Style::kDashed, {{0, 0}, {1, 1}}, {}, 1, "equal"}});
}

Results Test(const Trial& trial) {
  const auto options = ReadOptions<Options>(trial.options);
  Require(options.marginal_floor > 0, "marginal_floor must be positive");
  Results results{{{"Trained on exact joints, tested on kernel estimates: relative L1"}}};
  for (auto& [test, estimators] : Contests(trial, Access::kKde)) {
    estimators.push_back(Division("plug-in, no row empty"));
    estimators.push_back(FlooredPlugIn(options.marginal_floor));
    const std::vector<Score> scores = test.Evaluate(estimators);
    for (const Score& score : scores) {
      results.tables.front().rows.push_back(score.Row(test.data.parts));
      if (!score.estimator.learned) continue;
      auto& figure = results.figures["kde_" + score.estimator.name] = test.MedianFigure(score);
      figure.back() = Against(score, scores.back());
    }
  }
  return results;
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunExperiment({"kde", "Gives kernel estimates to the operators of exact_joint.",
                        MixtureTask, Test, "exact_joint"},
                       argc, argv);
}
