// The test of the conditioning paper's Table 2, for operators that were trained on samples.
#include "experiments/conditioning_paper/mixture_scores.h"

int main(int argc, char** argv) {
  using namespace condop::experiments;
  const auto test = [](const Trial& trial) {
    return Compare(trial, Access::kSamples, OracleMle(), "Trained and tested on samples",
                   "samples_");
  };
  return RunExperiment(
      {"samples", "Learns to condition from samples of Gaussian mixtures.", MixtureTask, test},
      argc, argv);
}
