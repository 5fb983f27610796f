#include "estimator/queries.h"

#include <algorithm>
#include <bit>
#include <compare>
#include <numeric>

#include "base/parallel.h"
#include "base/sort.h"

namespace condop::estimator {

Queries Queries::Slice(std::size_t first, std::size_t count) const {
  const auto own = std::span(values).subspan(first * givens, count * givens);
  return {givens, {own.begin(), own.end()}};
}

void ForEachBatch(const Queries& queries, const std::function<void(const QueryBatch&)>& visit) {
  constexpr std::int64_t kMostRows = 512;  // So many share the fetching of each tree.
  // By their bits, which orders NaN too.
  const auto before = [&](std::size_t i, std::size_t j) {
    const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
    return std::ranges::lexicographical_compare(queries.Row(i), queries.Row(j), {}, bits, bits);
  };
  std::vector<std::size_t> order(queries.size());
  std::ranges::iota(order, 0);
  ParallelSort(std::span(order), before);
  const std::int64_t task_rows = std::clamp<std::int64_t>(std::ssize(order) / 16, 16, kMostRows);
  ParallelRanges(std::ssize(order), task_rows, [&](std::int64_t begin, std::int64_t end) {
    QueryBatch batch;
    for (auto first = order.begin() + begin; first != order.begin() + end;) {
      const auto last = std::find_if(first, order.begin() + end,
                                     [&](std::size_t i) { return before(*first, i); });
      batch.points.push_back(queries[*first]);
      batch.rows.emplace_back(first, last);
      first = last;
    }
    visit(batch);
  });
}

}  // namespace condop::estimator
