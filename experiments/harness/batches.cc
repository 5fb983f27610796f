#include "experiments/harness/batches.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"

namespace condop::experiments {

using std::int64_t;

Example Stack(const Source& source, std::span<const int64_t> indices) {
  std::vector<Example> examples(indices.size());
  ParallelFor(std::ssize(indices), [&](int64_t i) { examples[i] = source(indices[i]); });
  Example batch;
  for (const auto member : {&Example::input, &Example::target, &Example::vector}) {
    const io::FloatArray& largest = *std::ranges::max_element(examples, {}, [&](const Example& e) {
      return (e.*member).values.size();
    }).*member;
    if (largest.values.empty()) continue;
    io::FloatArray& stacked = batch.*member;
    stacked.shape = largest.shape;
    stacked.shape.insert(stacked.shape.begin(), std::ssize(examples));
    stacked.values.resize(io::ElementCount(stacked.shape));
    for (std::size_t i = 0; i < examples.size(); ++i)
      std::ranges::copy((examples[i].*member).values, &stacked.values[i * largest.values.size()]);
  }
  return batch;
}

Epochs::Epochs(int64_t cases, int batch, std::uint64_t seed)
    : batch_(batch), seed_(seed), order_(cases) {}

std::vector<int64_t> Epochs::Cases(int64_t step) {
  const int cases = static_cast<int>(order_.size());
  if (cases == 0) {
    std::vector<int64_t> fresh(batch_);
    std::ranges::iota(fresh, step * batch_);
    return fresh;
  }
  const int64_t steps = (cases + batch_ - 1) / batch_;
  if (step / steps != epoch_) {
    epoch_ = step / steps;
    Random random{seed_, static_cast<std::uint64_t>(epoch_), 0, 0};
    std::ranges::iota(order_, 0);
    for (int i = 0; i < cases; ++i) std::swap(order_[i], order_[random.Integer(i, cases - 1)]);
  }
  const int64_t first = step % steps * batch_;
  return {order_.begin() + first, order_.begin() + first + Size(step)};
}

int64_t Epochs::Size(int64_t step) const {
  const int64_t cases = std::ssize(order_);
  if (cases == 0) return batch_;
  return std::min<int64_t>(batch_, cases - step % ((cases + batch_ - 1) / batch_) * batch_);
}

}  // namespace condop::experiments
