#include "io/csv/table_header.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "base/error.h"
#include "base/number.h"
#include "table/cell.h"
#include "table/names.h"

namespace condop::io {
namespace {

constexpr std::string_view kSeparators = ",;\t| ";

bool IsValue(std::string_view cell) {
  return table::ParseCell(cell).form >= table::Cell::Form::kTime;
}

// R names a row by its number or by a word. Between commas that name must be in quotes, as R
// writes it, since a decimal comma would also add a cell.
bool StartsWithRowName(const RecordReader& row, char separator, std::size_t names) {
  const auto cells = row.cells();
  if (cells.size() != names + 1 || cells[0].empty() || cells.back().empty()) return false;
  const bool whole = cells[0].find_first_not_of("0123456789") == std::string_view::npos;
  return (whole || !IsValue(cells[0])) && (separator != ',' || row.starts_with_quote());
}

struct Candidate {
  TableHeader header;
  std::size_t found = 0;  // Of the required names.
  bool above_data = false;

  // The best guess, when no line has all the names, only serves the message.
  [[nodiscard]] auto Rank(std::size_t required) const {
    const bool words = header.separator == kBlanks;
    return std::tuple(found == required, above_data, found, header.row_names,
                      !words && header.names.size() > 1);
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
  for (const std::string_view cell : reader.cells()) names.emplace_back(Unescaped(Trim(cell)));
  RecordReader below = reader.Rest();
  while (below.Next() && below.blank()) {
  }
  candidate.above_data =
      below.cells().size() == names.size() && std::ranges::any_of(below.cells(), IsValue);
  // Such a header is taken only if no other fits, since a title may be a word short of the line
  // below.
  candidate.header.row_names = StartsWithRowName(below, separator, names.size());
  for (const std::string& wanted : required) {
    candidate.found += std::ranges::any_of(
        names, [&](const std::string& name) { return table::SameName(name, wanted); });
  }
  return candidate;
}

void CheckHeader(std::span<const std::string> names, std::span<const std::string> required) {
  for (const std::string& wanted : required) {
    Require(!std::ranges::all_of(names, IsValue),
            "there is no column {:?}: the file needs a header line that names its columns", wanted);
    table::RequireColumn(names, wanted);
  }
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
  if (best->found < required.size()) CheckHeader(best->header.names, required);
  if (best->header.row_names) best->header.names.insert(best->header.names.begin(), "");
  return best->header;
}

}  // namespace condop::io
