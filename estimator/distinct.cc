#include "estimator/distinct.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/parallel.h"

namespace condop::estimator {

void ForEachDistinct(std::span<const Point> points,
                     const std::function<void(const Point&, std::span<const std::size_t>)>& visit) {
  constexpr std::int64_t kTaskRows = 512;
  const auto bits = [&](std::size_t i) {
    return std::bit_cast<std::array<std::uint64_t, kMaxGivens>>(points[i]);
  };
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, bits);
  ParallelRanges(std::ssize(order), kTaskRows, [&](std::int64_t begin, std::int64_t end) {
    for (auto first = order.begin() + begin; first != order.begin() + end;) {
      const auto last = std::find_if(first, order.begin() + end,
                                     [&](std::size_t i) { return bits(i) != bits(*first); });
      visit(points[*first], {first, last});
      first = last;
    }
  });
}

}  // namespace condop::estimator
