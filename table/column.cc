#include "table/column.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "table/time.h"

namespace condop::table {

std::string Field::Show(double value, int digits) const {
  if (std::isnan(value)) return "";
  if (kind == Kind::kNumber) return fmt::format("{:.{}g}", value, digits);
  if (kind == Kind::kTime) return FormatTime(value);
  return value >= 0 && value < static_cast<double>(levels.size())
             ? levels[static_cast<std::size_t>(value)]
             : "(new)";
}

void KeepRows(std::vector<Column>& columns, const std::vector<bool>& keep) {
  for (Column& column : columns) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < keep.size(); ++i) {
      if (keep[i]) column.values[kept++] = column.values[i];
    }
    column.values.resize(kept);
  }
}

std::size_t DropIncomplete(std::vector<Column>& columns) {
  std::vector<bool> keep(columns[0].values.size());
  for (std::size_t i = 0; i < keep.size(); ++i)
    keep[i] =
        std::ranges::none_of(columns, [&](const Column& c) { return std::isnan(c.values[i]); });
  KeepRows(columns, keep);
  return keep.size() - columns[0].values.size();
}

void DropUnusedLevels(Column& column) {
  if (column.kind != Kind::kCategory) return;
  std::vector<double> codes(column.levels.size(), NAN);
  for (const double value : column.values) {
    if (value >= 0) codes[static_cast<std::size_t>(value)] = 0;
  }
  std::vector<std::string> used;
  for (std::size_t k = 0; k < codes.size(); ++k) {
    if (std::isnan(codes[k])) continue;
    codes[k] = static_cast<double>(used.size());
    used.push_back(std::move(column.levels[k]));
  }
  column.levels = std::move(used);
  for (double& value : column.values) {
    if (value >= 0) value = codes[static_cast<std::size_t>(value)];
  }
}

}  // namespace condop::table
