// Sorting on all cores.
#pragma once

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <functional>
#include <span>

#include "base/interrupt.h"
#include "base/parallel.h"

namespace condop {

// Splits about the median until the pieces are small, so it can be interrupted too. Not stable.
template <class T, class Less = std::less<>>
void ParallelSort(std::span<T> values, const Less& less = {}, int threads = ThreadCount()) {
  if (values.size() < (threads > 1 ? 20'000 : 1'000'000)) {
    boost::sort::pdqsort_branchless(values.begin(), values.end(), less);
    return;
  }
  const std::size_t half = values.size() / 2;
  std::nth_element(values.begin(), values.begin() + half, values.end(),
                   [&, calls = 0U](const T& a, const T& b) mutable {
                     if (++calls % 65536 == 0) CheckInterrupt();
                     return less(a, b);
                   });
  ParallelFor(2, [&](std::int64_t side) {
    ParallelSort(side == 0 ? values.first(half) : values.subspan(half), less, (threads + 1) / 2);
  });
}

}  // namespace condop
