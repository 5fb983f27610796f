// Table 1 and Figure 1 of the conditioning paper: operators that learn G* from exact joints.
#include "experiments/conditioning_paper/mixture_scores.h"

int main(int argc, char** argv) {
  using namespace condop::experiments;
  const auto test = [](const Trial& trial) {
    return Compare(trial, Access::kExact, Division("exact division"), "Exact joints", "exact_");
  };
  return RunExperiment(
      {"exact_joint", "Learns to condition exact Gaussian mixtures.", MixtureTask, test}, argc,
      argv);
}
