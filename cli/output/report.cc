#include "cli/output/report.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <ranges>

#include "base/error.h"
#include "io/terminal/text_table.h"

namespace condop::cli {
namespace {

std::vector<std::string> Header(const Report& report) {
  std::vector<std::string> names = report.spec.ColumnNames();
  names.insert(names.begin(), report.fact_names.begin(), report.fact_names.end());
  names.insert(names.begin(), report.given_names.begin(), report.given_names.end());
  return names;
}

// With three decimals, or as many more as tell it from 0 and from 1.
std::string Probability(double p) {
  if (p > 0 && p < 0.01) return fmt::format("{:.2g}", p);
  const double rest = std::clamp(1 - p, 1e-9, 1.0);
  return fmt::format("{:.{}f}", p, p < 1 ? std::max(3, static_cast<int>(1 - std::log10(rest))) : 3);
}

// A line for each value, and a column for each row of the report.
std::string MassTable(const Report& report) {
  if (report.point_masses.empty()) return "";
  std::vector<std::vector<std::string>> lines = {{"value"}};
  for (const double value : report.point_masses) lines.push_back({fmt::to_string(value)});
  for (const ReportRow& row : report.rows) {
    lines[0].push_back(row.given.size() > 2
                           ? fmt::format("line {}", lines[0].size())
                           : "at " + Plain(row.given[0]) +
                                 (row.given.size() > 1 ? ", " + Plain(row.given[1]) : ""));
    for (std::size_t k = 0; k < row.masses.size(); ++k) {
      const auto [mass, band] = row.masses[k];
      lines[1 + k].push_back(Probability(mass) +
                             (report.spec.bands ? fmt::format(" [{}, {}]", Probability(band.lower),
                                                              Probability(band.upper))
                                                : ""));
    }
  }
  return "\nThe probability of each point mass:\n\n" + io::AlignColumns(lines);
}

std::string Table(const Report& report) {
  if (report.rows.empty()) return report.heading;
  std::vector<double> spreads;
  for (const ReportRow& row : report.rows) spreads.push_back(row.summary.spread);
  const double finest = std::ranges::min(spreads);

  std::vector<std::vector<std::string>> lines = {Header(report)};
  for (const auto& [given, facts, summary, masses] : report.rows) {
    // Rows share their decimals, unless their spreads are far apart.
    const double spread = std::max(finest, summary.spread / 10);
    const auto rounded = [&](double x) {
      const bool exact = summary.whole || std::ranges::binary_search(report.point_masses, x);
      return exact ? fmt::to_string(x) : Rounded(x, spread);
    };
    // The mean of a rare event is far smaller than its values are apart.
    const auto average = [&](double x) {
      const bool rare = (summary.whole || !masses.empty()) && summary.mode == 0 && x > 0;
      return Rounded(x, rare ? std::min(x, spread) : spread);
    };
    auto& line = lines.emplace_back();
    for (const io::Json& value : given) line.push_back(Plain(value));
    for (const io::Json& fact : facts) line.push_back(Plain(fact, 4));
    line.push_back(average(summary.mean));
    line.push_back(rounded(summary.mode));
    for (const double quantile : summary.quantiles) line.push_back(rounded(quantile));
    for (const auto& region : summary.regions)
      line.push_back(RegionText(region, rounded, /*brief=*/true));
    for (const double probability : summary.above)
      line.push_back(fmt::format("{:.3g}", probability));
    for (const double shortfall : summary.shortfalls) line.push_back(average(shortfall));
    for (const auto& [lower, upper] : summary.quantile_bands)
      line.insert(line.end(), {rounded(lower), rounded(upper)});
    if (const auto band = summary.mean_band)
      line.insert(line.end(), {average(band->lower), average(band->upper)});
  }
  return report.heading + "\n" + io::AlignColumns(lines) + MassTable(report);
}

std::string Csv(const Report& report) {
  io::CsvWriter writer;
  for (const auto& [given, facts, summary, masses] : report.rows) {
    for (const io::Json& value : given) WriteCell(writer, value);
    for (const io::Json& fact : facts) WriteCell(writer, fact);
    summary.Write(writer);
    for (const PointMass& mass : masses) writer.Number(mass.probability);
    for (std::size_t k = 0; report.spec.bands && k < masses.size(); ++k) {
      writer.Number(masses[k].band.lower);
      writer.Number(masses[k].band.upper);
    }
    writer.EndRow();
  }
  std::vector<std::string> names = Header(report);
  for (const double value : report.point_masses) names.push_back(fmt::format("mass{}", value));
  for (const double value : report.spec.bands ? report.point_masses : std::vector<double>())
    names.insert(names.end(),
                 {fmt::format("mass{}_lower", value), fmt::format("mass{}_upper", value)});
  return io::CsvHeader(names) + writer.text();
}

io::Json Json(const Report& report) {
  io::Json json = {{"version", kVersion}};
  json.update(report.about);
  io::Json& rows = json["conditionals"] = io::Json::array();
  for (const auto& [given, facts, summary, masses] : report.rows) {
    io::Json row = {{"given", given.size() == 1 ? given[0] : given}};
    for (std::size_t i = 0; i < facts.size(); ++i) row[report.fact_names[i]] = facts[i];
    row.update({{"mean", summary.mean},
                {"mode", summary.mode},
                {"quantiles", io::Json::object()},
                {"hdr", io::Json::object()}});
    for (std::size_t i = 0; i < summary.quantiles.size(); ++i) {
      row["quantiles"][fmt::to_string(report.spec.quantiles[i])] = summary.quantiles[i];
    }
    for (std::size_t i = 0; i < summary.regions.size(); ++i) {
      io::Json& region = row["hdr"][fmt::to_string(report.spec.regions[i])];
      for (const auto& [lower, upper] : summary.regions[i]) region.push_back({lower, upper});
    }
    for (std::size_t i = 0; i < summary.above.size(); ++i)
      row["above"][fmt::to_string(report.spec.above[i])] = summary.above[i];
    for (std::size_t i = 0; i < summary.shortfalls.size(); ++i)
      row["shortfall"][fmt::to_string(report.spec.shortfalls[i])] = summary.shortfalls[i];
    for (std::size_t i = 0; i < summary.quantile_bands.size(); ++i) {
      const auto& [lower, upper] = summary.quantile_bands[i];
      row["quantile_bands"][fmt::to_string(report.spec.quantiles[i])] = {lower, upper};
    }
    if (const auto band = summary.mean_band) row["mean_band"] = {band->lower, band->upper};
    for (std::size_t k = 0; k < masses.size(); ++k) {
      const auto [mass, band] = masses[k];
      row["point_masses"].push_back({{"value", report.point_masses[k]}, {"mass", mass}});
      if (report.spec.bands) row["point_masses"].back()["band"] = {band.lower, band.upper};
    }
    rows.push_back(std::move(row));
  }
  return json;
}

}  // namespace

std::string Render(const Report& report, std::string_view format) {
  if (format == "json") return io::DumpJson(Json(report), 2) + "\n";
  return format == "csv" ? Csv(report) : Table(report);
}

std::string Render(const std::vector<Report>& reports, const std::vector<std::string>& targets,
                   std::string_view format) {
  if (format == "json") {
    io::Json json = {{"version", kVersion}, {"target", targets}};
    for (const Report& report : reports) json["targets"].push_back(Json(report));
    return io::DumpJson(json, 2) + "\n";
  }
  if (format != "csv")
    return fmt::to_string(fmt::join(reports | std::views::transform(Table), "\n"));
  Report all{.given_names = reports[0].given_names,
             .fact_names = reports[0].fact_names,
             .spec = reports[0].spec};
  all.fact_names.insert(all.fact_names.begin(), "target");
  for (const auto& [report, target] : std::views::zip(reports, targets)) {
    for (ReportRow row : report.rows) {
      row.facts.insert(row.facts.begin(), target);
      row.masses.clear();
      all.rows.push_back(std::move(row));
    }
  }
  return Csv(all);
}

void WriteCell(io::CsvWriter& writer, const io::Json& value) {
  value.is_string() ? writer.Text(value.get<std::string>()) : writer.Number(value.get<double>());
}

std::string Rounded(double value, double spread) {
  if (spread <= 0) return fmt::to_string(value);
  const int last = static_cast<int>(std::floor(std::log10(spread))) - 2;
  if (last >= -7 && last <= 6) return fmt::format("{:.{}f}", value, std::max(0, -last));
  const double first = std::floor(std::log10(std::max(std::abs(value), spread)));
  return fmt::format("{:.{}e}", value, std::min(static_cast<int>(first) - last, 16));
}

std::string Plain(const io::Json& value, int digits) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number_float() ? fmt::format("{:.{}g}", value.get<double>(), digits)
                                 : io::DumpJson(value);
}

void Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    Refuse("cannot write to standard output: {}", std::strerror(errno));
  }
}

void Note(std::string_view text) { fmt::print(stderr, "note: {}\n", text); }

void PrintNotes(const table::Notes& notes) {
  for (const table::Note& note : notes) Note(note.text);
}

}  // namespace condop::cli
