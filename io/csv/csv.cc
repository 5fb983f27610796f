#include "io/csv/csv.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/number.h"

namespace condop::io {
namespace {

// A formula that already has apostrophes gets one more, so that reading can take one off.
bool NeedsEscape(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of('\'')));
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && text.size() > 1 &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos &&
         !ParseNumber(text) && !ParseNumber(text, ',');
}

}  // namespace

std::string_view Unescaped(std::string_view cell) {
  return cell.starts_with('\'') && NeedsEscape(cell) ? cell.substr(1) : cell;
}

RecordReader::RecordReader(std::string_view text, char separator, std::int64_t line)
    : rest_(text), separator_(separator), line_(line), next_line_(line) {}

bool RecordReader::IsPadding(char c) const { return c == ' ' || (c == '\t' && separator_ != '\t'); }

bool RecordReader::EndsCell(char c) const {
  return c == separator_ || c == '\n' || c == '\r' || (c == '\t' && separator_ == kBlanks);
}

void RecordReader::SkipPadding() {
  while (!rest_.empty() && IsPadding(rest_.front())) rest_.remove_prefix(1);
}

std::string_view RecordReader::Quoted() {
  std::size_t close = rest_.find('"', 1);
  bool doubled = false;
  while (close < rest_.size() - 1 && rest_[close + 1] == '"') {
    doubled = true;
    close = rest_.find('"', close + 2);
  }
  if (close == std::string_view::npos) {
    malformed_ = true;
    return std::exchange(rest_, {});
  }
  const std::string_view cell = rest_.substr(1, close - 1);
  rest_.remove_prefix(close + 1);
  next_line_ += std::ranges::count(cell, '\n');
  if (!doubled) return cell;
  return unescaped_.emplace_back(boost::replace_all_copy(std::string(cell), "\"\"", "\""));
}

bool RecordReader::Next() {
  if (rest_.empty()) return false;
  cells_.clear();
  unescaped_.clear();
  malformed_ = false;
  starts_with_quote_ = rest_.starts_with('"');
  line_ = next_line_++;
  while (true) {
    SkipPadding();
    if (rest_.starts_with('"')) {
      cells_.push_back(Quoted());
    } else {
      std::size_t end = 0;
      while (end < rest_.size() && !EndsCell(rest_[end])) ++end;
      while (end > 0 && IsPadding(rest_[end - 1])) --end;
      cells_.push_back(rest_.substr(0, end));
      rest_.remove_prefix(end);
    }
    SkipPadding();
    if (rest_.empty()) return true;
    if (rest_.front() == '\n' || rest_.front() == '\r') {
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
      return true;
    }
    if (rest_.front() == separator_) {
      rest_.remove_prefix(1);
    } else if (separator_ != kBlanks) {
      malformed_ = true;
    }
  }
}

bool RecordReader::blank() const { return std::ranges::all_of(cells_, &std::string_view::empty); }

void CsvWriter::Separate() {
  if (std::exchange(row_started_, true)) text_ += ',';
}

void CsvWriter::Text(std::string_view text) {
  Separate();
  // A semicolon or tab is quoted too, since some spreadsheets split there.
  const bool quoted = std::ranges::any_of(text, [](char c) {
    return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
  });
  if (quoted) text_ += '"';
  if (NeedsEscape(text)) text_ += '\'';
  for (const char c : text) text_.append(c == '"' ? 2 : 1, c);
  if (quoted) text_ += '"';
}

void CsvWriter::Number(double value) {
  Separate();
  if (std::isnan(value)) return;
  std::array<char, 32> digits{};
  text_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value));
}

void CsvWriter::EndRow() {
  text_ += '\n';
  row_started_ = false;
}

std::string CsvHeader(std::span<const std::string> names) {
  std::vector<std::string_view> sorted(names.begin(), names.end());
  std::erase(sorted, "");
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    Refuse("the output would have two columns named {:?}; rename that column", *twice);
  }
  CsvWriter writer;
  for (const std::string& name : names) writer.Text(name);
  writer.EndRow();
  return writer.text();
}

}  // namespace condop::io
