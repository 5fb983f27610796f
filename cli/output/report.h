// Summaries at a few given values, as a table, CSV or JSON.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/version.h"
#include "cli/output/summary.h"
#include "io/json.h"
#include "table/frame.h"

namespace condop::cli {

struct PointMass {
  double probability = 0;
  operators::Interval band;  // If the report has bands.
};

struct ReportRow {
  io::Json given;  // An array of numbers and text, one for each of the report's given_names.
  io::Json facts;  // Likewise for its fact_names.
  Summary summary;
  std::vector<PointMass> masses;  // At the report's point_masses.
};

struct Report {
  std::string heading;  // Above the table.
  io::Json about;       // Before the rows of the JSON.
  std::vector<std::string> given_names;
  std::vector<std::string> fact_names;
  SummarySpec spec;
  std::vector<double> point_masses;
  std::vector<ReportRow> rows;
};

// `format` is table, csv or json. Only the table rounds.
[[nodiscard]] std::string Render(const Report& report, std::string_view format);
// Of several targets, at the same givens. The CSV has a line for each target, and no point masses.
[[nodiscard]] std::string Render(const std::vector<Report>& reports,
                                 const std::vector<std::string>& targets, std::string_view format);

// A number or a text, as a cell and for people.
void WriteCell(io::CsvWriter& writer, const io::Json& value);
[[nodiscard]] std::string Plain(const io::Json& value, int digits = 15);
// Enough digits to resolve a hundredth of `spread`, whatever the units and the offset.
[[nodiscard]] std::string Rounded(double value, double spread);

// Results go to standard output, and notes to standard error.
void Print(std::string_view text);
void Note(std::string_view text);
void PrintNotes(const table::Notes& notes);

}  // namespace condop::cli
