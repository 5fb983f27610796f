#include "table/level_encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>

#include "base/number.h"
#include "table/cell.h"
#include "table/column.h"
#include "table/time.h"

namespace condop::table {

std::string Meaning(std::string_view text) {
  text = Trim(text);
  const Cell cell = ParseCell(text);
  if (cell.form == Cell::Form::kTime) return FormatTime(cell.value);
  if (cell.form != Cell::Form::kNumber) return boost::to_lower_copy(std::string(text));
  const double size = std::abs(cell.value);
  const std::string unit(cell.unit);
  if (size >= 0x1p53 && text.find_first_not_of("-0123456789") == std::string_view::npos)
    return std::string(text);
  if (cell.value == std::round(cell.value) || size > 1e7 || size < 1e-30)
    return Spell(cell.value) + unit;
  return fmt::format("{}f{}", static_cast<float>(cell.value), unit);
}

LevelEncoder::LevelEncoder(std::span<const std::string> levels) : levels_(levels) {
  for (std::size_t k = 0; k < levels.size(); ++k) by_spelling_.emplace(levels[k], k);
}

double LevelEncoder::Encode(std::string_view text) {
  if (const auto found = by_spelling_.find(text); found != by_spelling_.end()) return found->second;
  for (std::size_t k = by_meaning_.empty() ? 0 : levels_.size(); k < levels_.size(); ++k) {
    const auto [entry, first] = by_meaning_.emplace(Meaning(levels_[k]), k);
    if (!first) entry->second = kNewLevel;
  }
  if (const auto found = by_meaning_.find(Meaning(text)); found != by_meaning_.end())
    return found->second;
  return ParseCell(text).form == Cell::Form::kMissingWord ? NAN : kNewLevel;
}

}  // namespace condop::table
