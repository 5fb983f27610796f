#include "estimator/tables/default_givens.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>

#include "base/error.h"
#include "estimator/columns/categories.h"
#include "table/names.h"

namespace condop::estimator {
namespace {

using table::Cell;
using table::RawColumn;

bool NamedLikeAnId(std::string_view name) {
  const auto ends = [&](const char* end) { return boost::iends_with(name, end); };
  return table::SameName(name, "id") || table::SameName(name, "index") || ends("_id") ||
         ends(" id") || ends(".id") || name.ends_with("Id") || name.ends_with("ID");
}

bool NamesRows(const RawColumn& column) {
  if (column.name.empty()) return true;
  std::vector<Cell> cells;
  for (const RawColumn::Text& text : column.texts) cells.push_back(table::ParseCell(text.text));
  const auto words = std::ranges::count(cells, Cell::Form::kWord, &Cell::form);
  std::int64_t filled = std::ssize(column.values);
  for (std::size_t k = 0; k < cells.size(); ++k)
    filled -= cells[k].form == Cell::Form::kEmpty ? column.texts[k].count : 0;
  if (words > 0)
    return words > kMaxLevels || 2 * words > std::ssize(column.values) ||
           (2 * words > filled && words > 20);

  std::vector<double> values;
  for (std::size_t i = 0; i < column.values.size(); ++i) {
    double value = column.values[i];
    if (!column.tags.empty() && column.tags[i] == RawColumn::Tag::kText) {
      const Cell& cell = cells[static_cast<std::size_t>(value)];
      value = cell.form == Cell::Form::kNumber ? cell.value : NAN;
    }
    if (value != std::round(value)) return false;
    values.push_back(value);
  }
  std::ranges::sort(values);
  if (values.empty() || std::ranges::adjacent_find(values) != values.end()) return false;
  const bool counts = (values[0] == 0 || values[0] == 1) &&
                      values.back() - values[0] == static_cast<double>(values.size() - 1);
  return counts || NamedLikeAnId(column.name);
}

bool Empty(const RawColumn& column) {
  if (column.tags.empty())
    return std::ranges::all_of(column.values, [](double value) { return std::isnan(value); });
  return std::ranges::all_of(column.texts, [](const RawColumn::Text& text) {
    return table::ParseCell(text.text).form <= Cell::Form::kMissingWord;
  });
}

}  // namespace

std::vector<std::string> DefaultGivens(const table::Frame& frame, const FitOptions& options,
                                       table::Notes& notes) {
  const std::vector<std::string> names = frame.Names();
  std::vector<bool> taken(names.size());
  for (const std::string& name : options.Columns()) taken[table::RequireColumn(names, name)] = true;
  std::vector<std::string> givens;
  std::vector<std::string> identifiers;
  std::vector<std::string> empty;
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (taken[c]) continue;
    const bool declared = table::FindColumn(options.categorical, names[c]).has_value();
    (Empty(frame.columns[c])                    ? empty
     : !declared && NamesRows(frame.columns[c]) ? identifiers
                                                : givens)
        .push_back(names[c]);
  }
  const std::string option = frame.origin.Option("given");
  if (!empty.empty())
    notes.push_back({fmt::format("left out as empty: {:?}", fmt::join(empty, ", "))});
  const std::string left_out =
      fmt::format("left out as identifiers: {:?}", fmt::join(identifiers, ", "));
  if (!identifiers.empty())
    notes.push_back(
        {fmt::format("{}; to use one, list the givens in {}", left_out, option), /*warning=*/true});
  Require(!givens.empty() || !options.exposure.empty(),
          "no column is left to condition on{}; name one in {}",
          identifiers.empty() ? "" : " (" + left_out + ")", option);
  return givens;
}

}  // namespace condop::estimator
