// Where the table's givens lie, and so where an answer rests on data.
#pragma once

#include <cstdint>
#include <vector>

#include "estimator/columns/column_summary.h"
#include "estimator/samples.h"

namespace condop::estimator {

struct Support {
  // Rows of two givens, counted on a grid. A cell is a level, or an even share of a column's ranks.
  struct Cell {
    std::int32_t first = 0;
    std::int32_t second = 0;
    std::int64_t rows = 0;
  };

  std::vector<ColumnSummary> given;
  std::int32_t rank_cells = 1;
  std::vector<Cell> cells;  // Those with rows, in order. Empty unless there are two givens.

  // If a given does by itself, or if two are a pair far from every row.
  [[nodiscard]] bool Extrapolates(const Point& point) const;
  // About how many rows lie within each given's radius. It needs one or two givens.
  [[nodiscard]] std::int64_t RowsNear(const Point& point) const;

  void Validate() const;
};

[[nodiscard]] Support FitSupport(const Samples& samples, const std::vector<bool>& category);

}  // namespace condop::estimator
