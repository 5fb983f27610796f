#include "io/cell_reader.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>

#include "base/error.h"
#include "base/number.h"

namespace condop::io {
namespace {

// Whether the comma, as in 1,234, could equally separate thousands.
bool CouldBeThousands(std::string_view cell) {
  cell.remove_prefix(cell.find_first_of("0123456789,"));
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0' &&
         cell.find_first_of("eE") == std::string_view::npos;
}

[[noreturn]] void RefuseText(std::string_view place) {
  Refuse("{} is not a number; correct it or, if it marks a missing value, pass it to --missing",
         place);
}

}  // namespace

CellReader::CellReader(std::vector<Column> columns, const std::vector<Content>& contents,
                       std::vector<std::string> missing)
    : columns_(std::move(columns)), missing_(std::move(missing)) {
  for (std::size_t c = 0; c < columns_.size(); ++c)
    states_.push_back({c < contents.size() ? contents[c] : Content::kNumbers});
  for (const std::string& text : missing_) {
    if (const auto number = ParseNumber(text)) missing_numbers_.push_back(*number);
  }
}

double CellReader::Read(std::string_view cell, const Column& column, State& state,
                        std::int64_t line) {
  const auto place = [&] {
    return fmt::format("line {}, column {:?}: {:.60?}", line, column.name, cell);
  };
  std::optional<double> value = ParseNumber(cell);
  if (!value) value = ParseNumber(cell = Trim(cell));
  const bool comma = !value;
  if (comma) value = ParseNumber(cell, ',');

  if (value
          ? std::isnan(*value) || std::ranges::count(missing_numbers_, *value) > 0
          : cell.empty() || boost::iequals(cell, "NA") || std::ranges::count(missing_, cell) > 0) {
    return NAN;
  }
  if (!value || state.content == Content::kText) {
    if (state.content == Content::kNumbers) RefuseText(place());
    if (const auto known = state.texts.find(cell); known != state.texts.end()) return known->second;
    if (state.texts.empty()) state.first_text = place();
    Require(state.texts.size() < kMaxTexts,
            "{} is not a number, and the column has too many different texts for a category",
            state.first_text);
    return state.texts.emplace(cell, static_cast<int>(state.texts.size())).first->second;
  }
  if (!state.texts.empty()) RefuseText(state.first_text);
  state.content = Content::kNumbers;
  if (std::isinf(*value)) Refuse("{} is not finite; correct it, or pass it to --missing", place());
  if (comma) {
    if (first_comma_.empty()) first_comma_ = place();
    clearly_decimal_ = clearly_decimal_ || !CouldBeThousands(cell);
  } else if (first_point_.empty() && cell.find('.') != std::string_view::npos) {
    first_point_ = place();
  }
  return *value;
}

void CellReader::Read(std::span<const std::string_view> cells, std::int64_t line) {
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    columns_[c].values.push_back(Read(cells[columns_[c].index], columns_[c], states_[c], line));
  }
}

std::vector<Column> CellReader::Finish(char separator) && {
  if (!first_comma_.empty()) {
    Require(first_point_.empty(),
            "{} has a comma, but {} has a point; use one decimal mark, and no thousands separators",
            first_comma_, first_point_);
    // Semicolons are the separator of the locales that write decimal commas.
    Require(clearly_decimal_ || separator == ';',
            "{} may have a decimal comma or a thousands separator; save the file with decimal "
            "points and no thousands separators",
            first_comma_);
  }
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    if (states_[c].texts.empty()) continue;
    std::vector<double> sorted(states_[c].texts.size());
    for (const auto& [text, number] : states_[c].texts) {
      sorted[number] = static_cast<double>(columns_[c].levels.size());
      columns_[c].levels.push_back(text);
    }
    for (double& value : columns_[c].values) {
      if (!std::isnan(value)) value = sorted[static_cast<std::size_t>(value)];
    }
  }
  return std::move(columns_);
}

}  // namespace condop::io
