#include "table/raw_column.h"

#include <algorithm>
#include <cmath>

#include "base/number.h"

namespace condop::table {

RawColumn::RawColumn(std::string name, std::vector<double> values, Kind kind)
    : name(std::move(name)), kind(kind), values(std::move(values)) {}

RawColumn::RawColumn(std::string name, std::span<const std::string> cells) : name(std::move(name)) {
  for (std::int64_t row = 0; row < std::ssize(cells); ++row) Add(cells[row], row);
}

bool RawColumn::AddParsed(std::string_view cell, std::int64_t place) {
  const Cell parsed = ParseCell(cell);
  if (parsed.form < Cell::Form::kTime || std::isinf(parsed.value)) return false;
  const auto alike = [&](const Cell& other) {
    return other.form == parsed.form && other.decimal == parsed.decimal &&
           other.ambiguous == parsed.ambiguous && other.unit == parsed.unit &&
           (other.value == 0) == (parsed.value == 0);
  };
  if (std::ranges::none_of(seen_, alike)) {
    seen_.push_back(parsed);
    specimens.push_back({std::string(cell), place});
  }
  values.push_back(parsed.value);
  tags.push_back(!parsed.ambiguous       ? Tag::kValue
                 : parsed.decimal == '.' ? Tag::kAmbiguousPoint
                                         : Tag::kAmbiguousComma);
  return true;
}

void RawColumn::Add(std::string_view cell, std::int64_t place) {
  // Only outer bytes that could be blanks are worth a closer look.
  const auto plain = [](char c) { return static_cast<signed char>(c) > ' '; };
  if (!cell.empty() && !(plain(cell.front()) && plain(cell.back()))) cell = Trim(cell);
  if (texts.size() > kMaxTexts && AddParsed(cell, place)) return;
  auto found = indices_.find(cell);
  if (found != indices_.end()) {
    ++texts[found->second].count;
  } else if (texts.size() < 2 * kMaxTexts) {
    found = indices_.emplace(cell, texts.size()).first;
    texts.push_back({std::string(cell), place});
  } else {
    too_many_words = true;
    found = indices_.begin();
  }
  values.push_back(static_cast<double>(found->second));
  tags.push_back(Tag::kText);
}

}  // namespace condop::table
