#include "verification/harness/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/parallel.h"
#include "io/terminal/text_table.h"

namespace condop::verification {
namespace {

template <class Value>
io::Json OrNull(const std::optional<Value>& value) {
  return value ? io::Json(*value) : io::Json();
}

const char* YesOrNo(bool passed) { return passed ? "yes" : "NO"; }

std::string FileName(std::string_view statement) {
  std::string name;
  for (const unsigned char c : statement) {
    if (std::isalnum(c) != 0) {
      name += static_cast<char>(std::tolower(c));
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  return name + ".png";
}

}  // namespace

std::optional<bool> Result::ControlFired() const {
  if (controls.empty()) return std::nullopt;
  return std::ranges::all_of(controls, &ControlResult::fired);
}

std::string Table(const std::vector<Result>& results) {
  std::vector<std::vector<std::string>> rows = {
      {"statement", "holds", "ratio", "tight", "rate", "controls", "evidence"}};
  for (const Result& result : results) {
    const auto fired = std::ranges::count_if(result.controls, &ControlResult::fired);
    rows.push_back(
        {result.statement, result.holds ? YesOrNo(*result.holds) : "n/a",
         result.worst_ratio ? fmt::format("{:#.4g}", *result.worst_ratio) : "",
         result.tight ? YesOrNo(*result.tight) : "",
         result.rate ? fmt::format("{:.2f}", *result.rate) : "",
         result.controls.empty() ? "" : fmt::format("{}/{} fired", fired, result.controls.size()),
         result.evidence});
  }
  const auto passed =
      std::ranges::count_if(results, [](const Result& r) { return r.holds && r.Passed(); });
  const auto failed = std::ranges::count_if(results, [](const Result& r) { return !r.Passed(); });
  const auto skipped = std::ssize(results) - passed - failed;
  return fmt::format("{}\n{} passed, {} failed{}\n", io::AlignColumns(rows), passed, failed,
                     skipped > 0 ? fmt::format(", {} skipped", skipped) : "");
}

io::Json ToJson(const std::vector<Result>& results) {
  io::Json list = io::Json::array();
  for (const Result& result : results) {
    io::Json entry = {
        {"statement", result.statement}, {"worst_ratio", OrNull(result.worst_ratio)},
        {"holds", OrNull(result.holds)}, {"control_fired", OrNull(result.ControlFired())},
        {"tight", OrNull(result.tight)}, {"rate", OrNull(result.rate)},
        {"claim", result.claim},         {"evidence", result.evidence},
        {"controls", io::Json::array()}};
    for (const auto& [description, fired, value] : result.controls) {
      entry["controls"].push_back(
          {{"description", description}, {"fired", fired}, {"value", value}});
    }
    entry.update(result.details);
    list.push_back(std::move(entry));
  }
  return list;
}

void WriteFigures(const std::filesystem::path& folder, const std::vector<Result>& results) {
  std::filesystem::create_directories(folder);
  ParallelFor(std::ssize(results), [&](std::int64_t i) {
    if (results[i].figure.empty()) return;
    plot::WriteFigure(folder / FileName(results[i].statement), results[i].figure);
  });
}

}  // namespace condop::verification
