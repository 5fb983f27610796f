#include "cli/arguments.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "io/file.h"
#include "io/plot/figure.h"
#include "io/terminal/option_values.h"

namespace condop::cli {

std::vector<double> DistinctNumbers(std::string_view option, std::string_view text) {
  std::vector<double> numbers = io::Numbers(option, text);
  for (const double number : numbers)
    Require(std::ranges::count(numbers, number) == 1, "{}: {} is listed twice", option, number);
  return numbers;
}

std::vector<double> Probabilities(std::string_view option, std::string_view text) {
  std::vector<double> levels = DistinctNumbers(option, text);
  for (const double level : levels) {
    Require(level > 0 && level < 1, "{}: {} is not between 0 and 1; write 90% as 0.9", option,
            level);
  }
  return levels;
}

double QueryNumber(std::string_view text) {
  const std::vector<double> numbers = io::Numbers("--at", text);
  Require(numbers.size() == 1,
          "--at takes one number with a decimal point, not {:?}; repeat --at for more", text);
  return numbers[0];
}

void CheckFiles(const Arguments& arguments) {
  const std::vector inputs = {arguments.data, arguments.rows, arguments.model};
  Require(std::ranges::count(inputs, "-") <= 1, "only one file can come from standard input");
  if (!arguments.plot.empty())
    WithContext("--plot", [&] { plot::CheckFigureName(arguments.plot); });
  for (const std::string& input : inputs) {
    io::CheckDistinct("--out", arguments.out, input);
    io::CheckDistinct("--plot", arguments.plot, input);
  }
}

}  // namespace condop::cli
