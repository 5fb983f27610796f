// What a verification program found, as a table, JSON and figures.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/json.h"
#include "io/plot/figure.h"

namespace condop::verification {

// A false variant of a statement, which the statement's own checker must reject.
struct ControlResult {
  std::string description;
  bool fired = false;
  double value = 0;  // The ratio, or the error, that the checker saw.
};

struct Result {
  std::string statement;
  std::string claim;
  std::optional<bool> holds;  // Empty if the hypotheses are not met.
  std::optional<double> worst_ratio;
  std::optional<bool> tight;  // Whether that is the known supremum. Empty if none is sought.
  std::optional<double> rate;
  std::string evidence;  // One line: the closest input, or what was measured.
  std::vector<ControlResult> controls;
  io::Json details = io::Json::object();
  std::vector<plot::Panel> figure;

  // Empty if there is no control.
  [[nodiscard]] std::optional<bool> ControlFired() const;
  [[nodiscard]] bool Passed() const {
    return holds.value_or(true) && tight.value_or(true) && ControlFired().value_or(true);
  }
};

[[nodiscard]] std::string Table(const std::vector<Result>& results);
[[nodiscard]] io::Json ToJson(const std::vector<Result>& results);
// A PNG for each result that has a figure, named after its statement.
void WriteFigures(const std::filesystem::path& folder, const std::vector<Result>& results);

}  // namespace condop::verification
