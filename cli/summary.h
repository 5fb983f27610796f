// The numbers that describe one conditional, and their columns in every output format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.h"
#include "io/csv.h"
#include "operators/univariate.h"

namespace condop::cli {

struct Levels {
  std::vector<double> quantiles;
  std::vector<double> regions;

  Levels(const Arguments& arguments, std::string_view default_regions);

  // mean, mode, q0.05, ..., hdr0.9, ...
  [[nodiscard]] std::vector<std::string> ColumnNames() const;
};

struct Summary {
  double mean;
  double mode;
  double spread;  // The width of the highest peak, which decides how many digits to show.
  std::vector<double> quantiles;
  std::vector<std::vector<operators::Interval>> regions;

  Summary(const operators::Univariate& distribution, const Levels& levels);

  void Write(io::CsvWriter& writer) const;
};

// As "[1, 2] [3, 4]".
template <class Format>
[[nodiscard]] std::string RegionText(const std::vector<operators::Interval>& region,
                                     const Format& format) {
  std::string text;
  for (const auto& [lower, upper] : region) {
    text += (text.empty() ? "[" : " [") + format(lower) + ", " + format(upper) + "]";
  }
  return text;
}

}  // namespace condop::cli
