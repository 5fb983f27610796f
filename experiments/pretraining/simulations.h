// A folder of tables from the user's own simulator, to fine-tune on.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "experiments/pretraining/joints.h"

namespace condop::experiments {

inline constexpr std::int64_t kFewestSimulatedRows = 40;

struct Simulation {
  std::vector<Row> rows;  // In random order.
  std::array<bool, 2> category = {};
};

struct Simulations {
  int givens = 0;
  std::vector<Simulation> training;
  // Every eighth file. With fewer than eight, a quarter of each file's rows.
  std::vector<Simulation> validation;
  std::string fingerprint;  // Changes with the data, so that a run does not resume on other data.
};

// Reads every .csv and .tsv file. Incomplete rows are left out.
[[nodiscard]] Simulations ReadSimulations(const std::filesystem::path& folder,
                                          const std::string& target,
                                          const std::vector<std::string>& given);

}  // namespace condop::experiments
