// The numbers that describe one conditional, and their columns in every output format.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.h"
#include "estimator/answer.h"
#include "io/csv/csv.h"
#include "operators/univariate.h"

namespace condop::cli {

struct SummarySpec {
  std::vector<double> quantiles;
  std::vector<double> regions;
  std::vector<double> above;
  std::vector<double> shortfalls;
  std::optional<double> bands;

  SummarySpec(const Arguments& arguments, std::string_view default_regions);

  // mean, mode, q0.05, ..., hdr0.9, ..., above10, ..., shortfall0.99, ..., q0.05_lower, ...,
  // mean_upper
  [[nodiscard]] std::vector<std::string> ColumnNames() const;
};

struct Summary {
  double mean;
  double mode;
  double spread;  // The width of the highest peak, which decides how many digits to show.
  bool whole;     // Whether the target takes whole numbers alone.
  std::vector<double> quantiles;
  std::vector<std::vector<operators::Interval>> regions;
  std::vector<double> above;
  std::vector<double> shortfalls;
  std::vector<operators::Interval> quantile_bands;
  std::optional<operators::Interval> mean_band;

  Summary(const estimator::Answer& answer, const SummarySpec& spec);

  void Write(io::CsvWriter& writer) const;
};

// As "[1, 2] [3, 4]". With `brief`, a single value stands without brackets.
template <class Format>
[[nodiscard]] std::string RegionText(const std::vector<operators::Interval>& region,
                                     const Format& format, bool brief = false) {
  std::string text;
  for (const auto& [lower, upper] : region) {
    text += text.empty() ? "" : " ";
    text +=
        brief && lower == upper ? format(lower) : "[" + format(lower) + ", " + format(upper) + "]";
  }
  return text;
}

}  // namespace condop::cli
