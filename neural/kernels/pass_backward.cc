#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "io/arrays/safetensors.h"
#include "neural/kernels/pass.h"

namespace condop::kernels {

using std::int64_t;

// From g, the gradient of the layer's output, leaves that of its input in state_, but for the
// integral's share, whose adjoint it starts.
void Pass::BackwardLayer(const Worker& worker, const Tile& tile, const LayerWeights& weights, int l,
                         float* g) const {
  const Record& record = records_[l];
  const int64_t rows = tile.rows;
  const int64_t count = rows * width_;
  const float* f = Input(worker, tile, l);
  const float* u = At(record.linear, tile);
  float* of_u = integrals_.size() > 1 ? At(across_, tile) : worker.tile(kLinear);
  if (architecture_.fno()) {
    const bool last = l + 1 == architecture_.layers;
    if (!last) {
      simd_.gelu_backward(At(record.gated, tile), g, g, count);
      simd_.gelu_and_slope(u, worker.tile(kActive), worker.tile(kSlope), count);
    }
    const float* hidden = record.hidden.data() + tile.point * architecture_.layer_hidden;
    worker.Back(weights.mlp, last ? u : worker.tile(kActive), hidden, g, rows, width_, of_u);
    if (!last) worker.Multiply(of_u, worker.tile(kSlope), rows, width_, of_u);
    float* of_gate = worker.sums() + weights.gate_offset;
    simd_.multiply_elements({rows, width_, {g, width_}, {f, width_}, {of_gate, 0}, {of_gate, 0}});
    worker.Shift(g, weights.gate, worker.zeros(), rows, width_, g);
  } else {
    simd_.gelu_backward(u, g, of_u, count);
  }
  const bool skip = architecture_.fno() || architecture_.residual;
  worker.Back(weights.linear, f, of_u, rows, width_, At(state_, tile), skip ? g : nullptr);
  Project(tile, of_u, true);
}

void Pass::Backward(const Weights& weights, const float* input, const float* output_gradient,
                    const Gradients& gradients, float* input_gradient) {
  const PointwiseLayout layout(architecture_, weights);
  transposes_.Reserve(layout.size);
  for (const auto& [name, entry] : layout.entries) {
    if (entry.shape.size() == 2)
      Transpose(weights.at(name), entry.shape[0], entry.shape[1],
                transposes_.data() + entry.offset);
  }
  for (Worker& worker : workers_) worker.StartBackward(layout, transposes_.data());

  for (int l = architecture_.layers - 1; l >= 0; --l) {
    Sweep([&](const Worker& worker, const Tile& tile) {
      float* g = At(state_, tile);
      if (l + 1 < architecture_.layers) {
        Expand(tile, g, g, true);
      } else {
        if (tile.inner_rows < tile.rows) std::fill_n(g, tile.rows * width_, 0);
        if (tile.inner_rows > 0) {
          const Mlp& q = layout.projection;
          const float* f = Input(worker, tile, l + 1) + tile.skipped * width_;
          worker.Back(q, WithCoordinates(worker, tile, q, f, width_),
                      records_.back().hidden.data() + tile.point * q.hidden.out,
                      output_gradient + tile.source * q.last.out, tile.inner_rows, width_,
                      g + tile.skipped * width_);
        }
      }
      BackwardLayer(worker, tile, layout.layers[l], l, g);
    });
    for (std::size_t g = 0; g < integrals_.size(); ++g) {
      const bool on_lines = g + 1 == integrals_.size();
      integrals_[g].Backward(batch_, (on_lines ? projected_ : across_).data(),
                             layout.layers[l].mix[g], records_[l].coefficients[g],
                             gradients.at(fmt::format("layer{}.mix{}", l, g)),
                             (on_lines ? mixed_ : state_).data(), !on_lines);
    }
  }

  Sweep([&](const Worker& worker, const Tile& tile) {
    if (tile.inner_rows == 0) return;
    float* g = worker.tile(kOutput);
    Expand(tile, At(state_, tile), g, true);
    const int64_t channels = architecture_.in_channels;
    const float* in =
        WithCoordinates(worker, tile, layout.lifting, input + tile.source * channels, channels);
    worker.Back(layout.lifting, in, nullptr, g + tile.skipped * width_, tile.inner_rows, channels,
                input_gradient == nullptr ? nullptr : input_gradient + tile.source * channels);
  });

  for (const auto& [name, entry] : layout.entries) {
    float* total = gradients.at(name);
    const int64_t count = io::ElementCount(entry.shape);
    std::fill_n(total, count, 0);
    for (const Worker& worker : workers_)
      std::transform(total, total + count, worker.sums() + entry.offset, total, std::plus());
  }
}

}  // namespace condop::kernels
