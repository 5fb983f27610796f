// The test of the conditioning paper's Table 2, for operators that were trained on samples.
#include "experiments/mixture_scores.h"

namespace condop::experiments {
namespace {

Results Test(const Trial& trial) {
  Results results{{{"Trained and tested on samples: relative L1"}}};
  for (auto& [test, estimators] : Contests(trial, Access::kSamples)) {
    estimators.push_back(Floor());
    for (const Score& score : test.Evaluate(estimators)) {
      results.tables.front().rows.push_back(score.Row(test.data.parts));
      if (score.estimator.learned)
        results.figures["samples_" + score.estimator.name] = test.MedianFigure(score);
    }
  }
  return results;
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunExperiment(
      {"samples", "Learns to condition from samples of Gaussian mixtures.", MixtureTask, Test},
      argc, argv);
}
