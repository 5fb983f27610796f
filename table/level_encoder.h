// Finds the level of a category that a text means.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace condop::table {

class LevelEncoder {
 public:
  // `levels` outlives the encoder.
  explicit LevelEncoder(std::span<const std::string> levels);

  // The index of the level with that spelling. Failing that, of the only one that is the same
  // number or instant, or differs in letter case alone. Failing that, NaN for a word such as NA,
  // and kNewLevel for any other.
  [[nodiscard]] double Encode(std::string_view text);

 private:
  std::span<const std::string> levels_;
  std::unordered_map<std::string_view, double> by_spelling_;
  std::unordered_map<std::string, double> by_meaning_;  // Made when it is first needed.
};

// Equal for the texts that Encode takes as one: 3, 3.0 and 03, or EU and eu. Whole numbers are
// compared digit by digit, and others to the precision of a float32.
[[nodiscard]] std::string Meaning(std::string_view text);

}  // namespace condop::table
