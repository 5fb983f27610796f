#include "io/terminal/option_values.h"

#include <charconv>
#include <cmath>
#include <ranges>

#include "base/error.h"
#include "base/number.h"
#include "io/csv/csv.h"

namespace condop::io {

std::vector<double> Numbers(std::string_view option, std::string_view text) {
  std::vector<double> numbers;
  for (const auto& part : std::views::split(text, ',')) {
    const std::string_view word = Trim({part.begin(), part.end()});
    const double number = ParseNumber(word).value_or(NAN);
    Require(std::isfinite(number), "{}: {:?} is not a finite number", option, word);
    numbers.push_back(number);
  }
  return numbers;
}

std::pair<double, double> Range(std::string_view option, std::string_view text) {
  const std::vector<double> ends = Numbers(option, text);
  Require(ends.size() == 2 && ends[0] < ends[1] && std::isfinite(ends[1] - ends[0]),
          "{} takes LO,HI with LO below HI, not {:?}", option, text);
  return {ends[0], ends[1]};
}

std::vector<std::string> Words(std::string_view text) {
  RecordReader reader(text, ',');
  if (!reader.Next() || reader.malformed()) return {std::string(text)};
  return {reader.cells().begin(), reader.cells().end()};
}

std::pair<double, double> Bounds(std::string_view option, std::string_view text) {
  std::vector<double> ends;
  for (const std::string& word : Words(text)) ends.push_back(ParseNumber(word).value_or(NAN));
  Require(ends.size() == 2 && ends[0] < ends[1],
          "{} takes LO,HI with LO below HI, such as 0,inf, not {:?}", option, text);
  return {ends[0], ends[1]};
}

std::uint64_t WholeNumber(std::string_view option, std::string_view text, std::uint64_t lowest,
                          std::uint64_t highest) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  Require(error == std::errc() && end == text.end() && value >= lowest && value <= highest,
          "{}: {:?} is not a whole number from {} to {}", option, text, lowest, highest);
  return value;
}

}  // namespace condop::io
