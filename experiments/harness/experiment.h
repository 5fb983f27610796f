// What the experiments share: options, presets of named runs, and a folder of results.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "experiments/harness/learning.h"
#include "experiments/harness/presets.h"
#include "experiments/harness/results.h"
#include "io/json.h"

namespace condop::experiments {

struct Run {
  std::string name;
  RunSettings settings;
  Learned model;
};

struct Trial {
  std::vector<Run> runs;  // Trained.
  int cases = 0;          // To test on.
  std::uint64_t seed = 0;
  io::Json options;  // The experiment's own.
};

struct Experiment {
  std::string name;
  std::string description;
  std::function<Task(const RunSettings&)> task;
  std::function<Results(const Trial&)> test;
  // Another experiment, whose runs this one tests in place of training its own.
  std::string borrows;
  // Adds what follows from the data to a run's architecture.
  std::function<void(RunSettings&)> complete;
};

// A main: trains or resumes each run of the preset, tests them, and writes the results.
[[nodiscard]] int RunExperiment(const Experiment& experiment, int argc, char** argv);

}  // namespace condop::experiments
