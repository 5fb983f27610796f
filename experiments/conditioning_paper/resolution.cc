// Discretisation invariance: operators trained on one grid, tested on others.
#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "experiments/conditioning_paper/mixture_scores.h"

namespace condop::experiments {
namespace {

struct Options {
  std::vector<int> nodes = {32, 64, 128};

  CONDOP_SETTINGS(Options, nodes)
};

Results Test(const Trial& trial) {
  const auto options = ReadOptions<Options>(trial.options);
  Table table{"Other resolutions: relative L1 against the closed-form kernel"};
  std::vector<plot::Series> curves;
  for (auto& [test, estimators] : Contests(trial, Access::kExact)) {
    const std::size_t first = curves.size();
    for (const Estimator& estimator : estimators) {
      table.rows.push_back({{"model", estimator.name}, {"trained at", test.data.nodes}});
      curves.push_back({.colour = plot::Palette(curves.size()), .label = estimator.name});
    }
    for (const int nodes : options.nodes) {
      RequireWithin("an entry of nodes", nodes, 2, 4096);
      test.data.nodes = nodes;
      std::size_t row = first;
      for (const Score& score : test.Evaluate(estimators)) {
        table.rows[row][fmt::format("median, {}", nodes)] = Median(score.errors);
        table.rows[row][fmt::format("max, {}", nodes)] = std::ranges::max(score.errors);
        curves[row++].points.push_back({static_cast<double>(nodes), Median(score.errors)});
      }
    }
  }
  return {{table},
          {{"resolution",
            {CurvePanel("One model, several grids", {"nodes on each axis"},
                        {.label = "median relative L1", .logarithmic = true}, curves)}}}};
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunExperiment({"resolution", "Tests the operators of exact_joint on other grids.",
                        MixtureTask, Test, "exact_joint"},
                       argc, argv);
}
