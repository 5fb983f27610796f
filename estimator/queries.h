// Many values of the givens, to be answered at once.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "estimator/samples.h"

namespace condop::estimator {

struct Queries {
  std::size_t givens = 1;
  std::vector<double> values;  // Row by row. NaN is missing.

  [[nodiscard]] std::size_t size() const { return values.size() / givens; }
  [[nodiscard]] std::span<const double> Row(std::size_t row) const {
    return std::span(values).subspan(row * givens, givens);
  }
  [[nodiscard]] Point operator[](std::size_t row) const {
    return {Row(row).begin(), Row(row).end()};
  }
  [[nodiscard]] Queries Slice(std::size_t first, std::size_t count) const;
};

// Some distinct points, each with the rows that equal it.
struct QueryBatch {
  std::vector<Point> points;
  std::vector<std::span<const std::size_t>> rows;
};

// Calls visit from several threads, with each row in one batch.
void ForEachBatch(const Queries& queries, const std::function<void(const QueryBatch&)>& visit);

}  // namespace condop::estimator
