// Table 1 and Figure 1 of the conditioning paper: operators that learn G* from exact joints.
#include "experiments/mixture_scores.h"

namespace condop::experiments {
namespace {

Results Test(const Trial& trial) {
  Results results{{{"Exact joints: relative L1"}}};
  for (auto& [test, estimators] : Contests(trial, Access::kExact)) {
    estimators.push_back(Division("exact division"));
    for (const Score& score : test.Evaluate(estimators)) {
      results.tables.front().rows.push_back(score.Row(test.data.parts));
      if (score.estimator.learned)
        results.figures["exact_" + score.estimator.name] = test.MedianFigure(score);
    }
  }
  return results;
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunExperiment(
      {"exact_joint", "Learns to condition exact Gaussian mixtures.", MixtureTask, Test}, argc,
      argv);
}
