// Summaries at a few given values, as a table, CSV or JSON.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/summary.h"
#include "io/json.h"

namespace condop::cli {

inline constexpr std::string_view kVersion = "0.1.0";

struct ReportRow {
  double given;
  io::Json facts;  // An array of numbers and text, one for each of the report's fact_names.
  Summary summary;
};

struct Report {
  std::string heading;  // Above the table.
  io::Json about;       // Before the rows of the JSON.
  std::string given_name;
  std::vector<std::string> fact_names;
  Levels levels;
  std::vector<ReportRow> rows;
};

// `format` is table, csv or json. Only the table rounds.
[[nodiscard]] std::string Render(const Report& report, std::string_view format);

// Results go to standard output, and notes to standard error.
void Print(std::string_view text);
void Note(std::string_view text);

}  // namespace condop::cli
