#include "io/csv/table_header.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <tuple>

#include "base/error.h"
#include "base/number.h"

namespace condop::io {
namespace {

constexpr std::string_view kSeparators = ",;\t| ";
constexpr std::size_t kListedColumns = 50;

bool SameName(std::string_view a, std::string_view b) {
  return a.size() == b.size() && boost::iequals(a, b);
}

bool IsNumber(std::string_view cell) { return ParseNumber(cell) || ParseNumber(cell, ','); }

struct Candidate {
  TableHeader header;
  std::size_t found = 0;  // Of the required names.
  bool above_data = false;

  // The best guess, when no line has all the names, only serves the message.
  [[nodiscard]] auto Rank(std::size_t required) const {
    const bool words = header.separator == kBlanks;
    return std::tuple(found == required, above_data, found, !words && header.names.size() > 1);
  }
};

std::optional<Candidate> Read(std::string_view text, std::string_view line_text, int line,
                              char separator, std::span<const std::string> required) {
  if (separator == kBlanks && line_text.find_first_of(",;|") != std::string_view::npos) return {};
  RecordReader reader(text, separator, line);
  if (!reader.Next() || reader.malformed() || reader.blank()) return {};
  if (reader.cells().size() == 1 && separator != kOneColumn) return {};

  Candidate candidate{{{}, separator, reader.Rest()}};
  std::vector<std::string>& names = candidate.header.names;
  for (const std::string_view cell : reader.cells()) names.emplace_back(Trim(cell));
  RecordReader below = reader.Rest();
  while (below.Next() && below.blank()) {
  }
  candidate.above_data =
      below.cells().size() == names.size() && std::ranges::any_of(below.cells(), IsNumber);
  for (const std::string& wanted : required) {
    candidate.found += std::ranges::any_of(
        names, [&](const std::string& name) { return SameName(name, Trim(wanted)); });
  }
  return candidate;
}

[[noreturn]] void RefuseHeader(std::span<const std::string> names,
                               std::span<const std::string> required) {
  const auto absent = std::ranges::find_if(
      required, [&](const std::string& wanted) { return !FindColumn(names, wanted); });
  Require(!std::ranges::all_of(names, IsNumber),
          "there is no column {:?}: the file needs a header line that names its columns", *absent);
  const std::size_t listed = std::min(names.size(), kListedColumns);
  std::vector<std::string> quoted;
  for (const std::string& name : names.first(listed))
    quoted.push_back(fmt::format("{:.80?}", name));
  Refuse("there is no column {:?}; the columns are {}{}", *absent, fmt::join(quoted, ", "),
         listed < names.size() ? fmt::format(" and {} more", names.size() - listed) : "");
}

}  // namespace

TableHeader FindHeader(std::string_view text, std::span<const std::string> required) {
  const char* const start = text.data();
  std::optional<Candidate> best;
  for (int line = 1; line <= kMaxTitleLines + 1 && !text.empty(); ++line) {
    const std::string_view line_text =
        text.substr(0, text.substr(0, kMaxHeaderBytes + 1).find_first_of("\r\n"));
    if (line_text.data() + line_text.size() > start + kMaxHeaderBytes) {
      Require(best.has_value(), "there is no header in the first {} MiB", kMaxHeaderBytes >> 20);
      break;
    }
    // NumPy writes its header as a comment.
    const std::size_t comment = line_text.starts_with("# ") ? 2 : 0;
    for (const char separator : std::string(kSeparators) + kOneColumn) {
      auto candidate = Read(text.substr(comment), line_text, line, separator, required);
      if (!candidate) continue;
      if (candidate->found == required.size() && candidate->above_data) return candidate->header;
      if (!best || candidate->Rank(required.size()) > best->Rank(required.size())) {
        best = std::move(candidate);
      }
    }
    text.remove_prefix(line_text.size());
    text.remove_prefix(std::min<std::size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
  }
  if (!best) Refuse("the file is empty");
  if (best->found < required.size()) RefuseHeader(best->header.names, required);
  return best->header;
}

std::optional<std::size_t> FindColumn(std::span<const std::string> names, std::string_view wanted) {
  wanted = Trim(wanted);
  const bool exact = std::ranges::find(names, wanted) != names.end();
  std::vector<std::size_t> matches;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (exact ? names[i] == wanted : SameName(names[i], wanted)) matches.push_back(i);
  }
  if (matches.empty()) return std::nullopt;
  if (matches.size() > 1) {
    Refuse("columns {} and {} are both named {:?}", matches[0] + 1, matches[1] + 1, wanted);
  }
  return matches[0];
}

}  // namespace condop::io
