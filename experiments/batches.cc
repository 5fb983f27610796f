#include "experiments/batches.h"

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

std::vector<int64_t> BatchIndices(int64_t cases, int batch, std::uint64_t seed, int64_t step) {
  std::vector<int64_t> order(cases == 0 ? batch : cases);
  std::iota(order.begin(), order.end(), cases == 0 ? step * batch : 0);
  if (cases == 0) return order;
  const int64_t steps = (cases + batch - 1) / batch;
  const int64_t first = step % steps * batch;
  const int64_t last = std::min(first + batch, cases);
  Random random{seed, static_cast<std::uint64_t>(step / steps), 0, 0};
  for (int i = 0; i < last; ++i)
    std::swap(order[i], order[random.Integer(i, static_cast<int>(cases) - 1)]);
  return {order.begin() + first, order.begin() + last};
}

Batches::Batches(std::function<Example(int64_t)> make, bool ahead)
    : make_(std::move(make)), ahead_(ahead) {}

Example Batches::Take(int64_t step) {
  Example batch = step == next_step_ ? next_.get() : make_(step);
  if (ahead_) {
    next_step_ = step + 1;
    next_ = std::async(std::launch::async, make_, next_step_);
  }
  return batch;
}

}  // namespace condop::experiments
