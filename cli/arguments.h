// The command line as typed, and the checks that turn its text into values.
// Each refusal names its option.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace condop::cli {

struct Arguments {
  std::string data;
  std::string target;
  std::string given;
  std::vector<std::string> at;
  std::string rows;  // Of --rows, or of --test.
  std::string weights;
  std::string exposure;
  std::string groups;
  std::string split = "auto";
  std::vector<std::string> bounds;
  std::string target_type;
  std::string categorical;
  std::string decimal;
  std::string effort;
  std::string bands;
  std::optional<std::string> quantiles;
  std::optional<std::string> hdr;
  std::string above;
  std::string shortfall;
  std::string grid;
  std::string out;
  std::string plot;
  std::string format = "table";
  std::vector<std::string> missing;
  std::string model;
  std::string count;
  std::string seed = "0";
  std::string target_range;
  std::string given_range;
  int target_axis = 0;
  bool log = false;
};

// Distinct and finite. An empty text gives none.
[[nodiscard]] std::vector<double> DistinctNumbers(std::string_view option, std::string_view text);
// Distinct, and strictly between 0 and 1. An empty text gives none.
[[nodiscard]] std::vector<double> Probabilities(std::string_view option, std::string_view text);
// One value of --at, for `exact`.
[[nodiscard]] double QueryNumber(std::string_view text);

// Refuses, before any work, files that cannot go together or would overwrite an input.
void CheckFiles(const Arguments& arguments);

}  // namespace condop::cli
