// The user's table and what the options say of it, with notes on what was left out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.h"
#include "estimator/operator/mixture_conditional.h"
#include "io/json.h"
#include "io/table.h"

namespace condop::cli {

// The value of a category's level that the data lack.
inline constexpr double kNewLevel = -1;

// Complete rows of positive weight.
struct Data {
  std::string name;
  io::Column target;
  std::vector<io::Column> given;
  std::vector<double> weights;  // May be empty.
  std::size_t rows_left_out = 0;
  estimator::Options options;  // With the model filled in.

  [[nodiscard]] estimator::Samples ToSamples() const;
  [[nodiscard]] std::vector<std::string> GivenNames() const;
  // A number, or the name of a level.
  [[nodiscard]] io::Json Show(std::size_t axis, double value) const;
  // The exact name, or else the only one that differs in letter case alone, or kNewLevel.
  [[nodiscard]] double Level(std::size_t axis, std::string_view text) const;
  // The facts that every JSON result starts with.
  [[nodiscard]] io::Json About() const;

  // How to read the givens of another table, and then how to give its levels our numbers.
  [[nodiscard]] io::TableOptions GivenOptions(const Arguments& arguments) const;
  [[nodiscard]] std::vector<double> Renumber(std::size_t axis, const io::Column& column) const;
};

[[nodiscard]] Data ReadData(const Arguments& arguments);

// The rows of --test. They are weighted if they have the column of weights.
[[nodiscard]] estimator::Samples ReadTestRows(const Arguments& arguments, const Data& data);

}  // namespace condop::cli
