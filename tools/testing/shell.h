// Runs the project's programs as a user would.
#pragma once

#include <string>

namespace condop::testing {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

// Runs in the scratch folder, with $ROOT as the folder of the test's data.
[[nodiscard]] Outcome Shell(const std::string& command);

}  // namespace condop::testing
