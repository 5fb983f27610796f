#include "cli/report.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "base/error.h"
#include "io/text_table.h"

namespace condop::cli {
namespace {

std::vector<std::string> Header(const Report& report) {
  std::vector<std::string> names = report.levels.ColumnNames();
  names.insert(names.begin(), report.fact_names.begin(), report.fact_names.end());
  names.insert(names.begin(), report.given_name);
  return names;
}

// Enough digits to resolve a hundredth of `spread`, whatever the units and the offset.
std::string Rounded(double value, double spread) {
  if (spread <= 0) return fmt::to_string(value);
  const int last = static_cast<int>(std::floor(std::log10(spread))) - 2;
  if (last >= -7 && last <= 6) return fmt::format("{:.{}f}", value, std::max(0, -last));
  const double first = std::floor(std::log10(std::max(std::abs(value), spread)));
  return fmt::format("{:.{}e}", value, std::min(static_cast<int>(first) - last, 16));
}

std::string Table(const Report& report) {
  if (report.rows.empty()) return report.heading;
  std::vector<double> spreads;
  for (const ReportRow& row : report.rows) spreads.push_back(row.summary.spread);
  const double finest = std::ranges::min(spreads);

  std::vector<std::vector<std::string>> lines = {Header(report)};
  for (const auto& [given, facts, summary] : report.rows) {
    // Rows share their decimals, unless their spreads are far apart.
    const auto rounded = [&](double x) {
      return Rounded(x, std::max(finest, summary.spread / 10));
    };
    auto& line = lines.emplace_back(1, fmt::format("{:.15g}", given));
    for (const io::Json& fact : facts) {
      line.push_back(fact.is_string()         ? fact.get<std::string>()
                     : fact.is_number_float() ? fmt::format("{:.4g}", fact.get<double>())
                                              : io::DumpJson(fact));
    }
    line.push_back(rounded(summary.mean));
    line.push_back(rounded(summary.mode));
    for (const double quantile : summary.quantiles) line.push_back(rounded(quantile));
    for (const auto& region : summary.regions) line.push_back(RegionText(region, rounded));
  }
  return report.heading + "\n" + io::AlignColumns(lines);
}

std::string Csv(const Report& report) {
  io::CsvWriter writer;
  for (const auto& [given, facts, summary] : report.rows) {
    writer.Number(given);
    for (const io::Json& fact : facts) {
      fact.is_string() ? writer.Text(fact.get<std::string>()) : writer.Number(fact.get<double>());
    }
    summary.Write(writer);
    writer.EndRow();
  }
  return io::CsvHeader(Header(report)) + writer.text();
}

std::string Json(const Report& report) {
  io::Json json = {{"version", kVersion}};
  json.update(report.about);
  io::Json& rows = json["conditionals"] = io::Json::array();
  for (const auto& [given, facts, summary] : report.rows) {
    io::Json row = {{"given", given}};
    for (std::size_t i = 0; i < facts.size(); ++i) row[report.fact_names[i]] = facts[i];
    row.update({{"mean", summary.mean},
                {"mode", summary.mode},
                {"quantiles", io::Json::object()},
                {"hdr", io::Json::object()}});
    for (std::size_t i = 0; i < summary.quantiles.size(); ++i) {
      row["quantiles"][fmt::to_string(report.levels.quantiles[i])] = summary.quantiles[i];
    }
    for (std::size_t i = 0; i < summary.regions.size(); ++i) {
      io::Json& region = row["hdr"][fmt::to_string(report.levels.regions[i])];
      for (const auto& [lower, upper] : summary.regions[i]) region.push_back({lower, upper});
    }
    rows.push_back(std::move(row));
  }
  return io::DumpJson(json, 2) + "\n";
}

}  // namespace

std::string Render(const Report& report, std::string_view format) {
  return format == "json" ? Json(report) : format == "csv" ? Csv(report) : Table(report);
}

void Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    Refuse("cannot write to standard output: {}", std::strerror(errno));
  }
}

void Note(std::string_view text) { fmt::print(stderr, "note: {}\n", text); }

}  // namespace condop::cli
