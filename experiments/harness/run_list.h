// A preset that holds several named runs.
#pragma once

#include <cstdint>
#include <string>

#include "experiments/harness/learning.h"
#include "io/json.h"

namespace condop::experiments {

struct RunList {
  io::Json defaults;   // Each run's settings are merged into these.
  io::Json runs;       // By name.
  std::string models;  // The preset of another experiment, whose runs are tested.
  int test_cases = 1000;
  std::uint64_t test_seed = 2;
  io::Json options;

  CONDOP_SETTINGS(RunList, defaults, runs, models, test_cases, test_seed, options)

  // Refuses a name that is not among the runs.
  [[nodiscard]] RunSettings Settings(const std::string& name) const;
};

// As ReadPreset. The runs come back checked, with the defaults merged in.
[[nodiscard]] RunList ReadRuns(const std::string& experiment, const std::string& preset);

}  // namespace condop::experiments
