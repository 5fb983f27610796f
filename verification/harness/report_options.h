// The options of every verification program, and what they make of its results.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "verification/harness/report.h"

namespace condop::verification {

struct ReportOptions {
  bool json = false;
  bool quick = false;
  std::string seed = "0";
  std::string plot;

  void AddTo(CLI::App& app);
  [[nodiscard]] std::uint64_t Seed() const;
  // Prints and draws the results. The exit status is 1 if a check failed or a control was silent.
  [[nodiscard]] int Publish(const std::vector<Result>& results,
                            const std::string& heading = "") const;
};

}  // namespace condop::verification
