#include "neural/kernels/runtime.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "neural/kernels/model_file.h"

namespace condop::kernels {

using std::int64_t;

Runtime::Runtime(Architecture architecture, io::FloatArrays weights, const Simd& simd)
    : architecture_(std::move(architecture)),
      weights_(std::move(weights)),
      passes_(architecture_, simd) {
  CheckWeights(WeightShapes(architecture_), weights_);
}

io::FloatArray Runtime::Apply(const io::FloatArray& input) const {
  const std::vector<int64_t> grid = GridOf(architecture_, input.shape);
  Require(io::ElementCount(input.shape) == std::ssize(input.values),
          "the input has {} values, but its shape needs {}", input.values.size(),
          io::ElementCount(input.shape));
  io::FloatArray output{.shape = {input.shape.front()}};
  output.shape.append_range(grid);
  output.shape.push_back(architecture_.out_channels);
  output.values.resize(io::ElementCount(output.shape));
  Weights weights;
  for (const auto& [name, array] : weights_) weights[name] = array.values.data();

  // Few functions at a time stay in cache, and many share one reading of the T_m.
  const int64_t points = io::ElementCount(grid);
  const int64_t mix = std::ssize(weights_.at("layer0.mix0").values);
  const int64_t together = std::clamp<int64_t>(2 * mix / (points * architecture_.width), 1, 32);
  const auto run = [&](int, int64_t first, int64_t end) {
    const std::shared_ptr<Pass> pass = passes_.Borrow(grid);
    for (; first < end; first += together) {
      pass->Forward(weights, std::min(together, end - first),
                    &input.values[first * points * architecture_.in_channels],
                    &output.values[first * points * architecture_.out_channels], /*record=*/false);
    }
  };
  // Threads take whole functions. They share the loops of those left over, unless these are too
  // short to repay starting them.
  const int64_t batch = input.shape.front();
  const bool small = points * architecture_.width * architecture_.width < (1 << 22);
  const int64_t even = small ? batch : batch - batch % ThreadCount();
  ParallelShares(even, run);
  if (even < batch) run(0, even, batch);
  return output;
}

}  // namespace condop::kernels
