#include <algorithm>

#include "neural/kernels/pass.h"

namespace condop::kernels {

using std::int64_t;

void Pass::Reserve(const PointwiseLayout& layout) {
  const int64_t points = batch_ * lines_ * geometry_.padded.back();
  state_.Reserve(points * width_);
  if (integrals_.size() > 1) across_.Reserve(points * width_);
  for (Buffer* buffer : {&projected_, &mixed_}) {
    buffer->Reserve(batch_ * lines_ * geometry_.transforms.back().coefficients * width_);
  }
  if (!record_) return;
  for (int l = 0; l <= architecture_.layers; ++l) {
    Record& record = records_[l];
    if (!architecture_.fno() || l == 0) record.input.Reserve(points * width_);
    if (l == architecture_.layers) {
      record.hidden.Reserve(points * layout.projection.hidden.out);
      break;
    }
    record.linear.Reserve(points * width_);
    record.hidden.Reserve(points * architecture_.layer_hidden);
    if (architecture_.fno()) record.gated.Reserve(points * width_);
  }
}

const float* Pass::ForwardLayer(const Worker& worker, const Tile& tile, const LayerWeights& weights,
                                int l) const {
  const Record& record = records_[l];
  const int64_t count = tile.rows * width_;
  const float* f = Input(worker, tile, l);
  float* out = InputPlace(worker, tile, l + 1);
  float* u = record_ ? At(record.linear, tile) : worker.tile(kLinear);
  if (integrals_.size() > 1)
    worker.Shift(At(across_, tile), nullptr, weights.linear.bias, tile.rows, width_, u);
  worker.Apply(weights.linear, f, tile.rows, u, integrals_.size() > 1 ? u : nullptr);
  Expand(tile, u, u, false);
  if (!architecture_.fno()) {
    simd_.gelu(u, architecture_.residual ? f : nullptr, out, count);
    return out;
  }

  const bool last = l + 1 == architecture_.layers;
  float* active = last || !record_ ? u : worker.tile(kLinear);
  if (!last) simd_.gelu(u, nullptr, active, count);
  float* gated = record_ ? At(record.gated, tile) : out;
  worker.Shift(f, weights.gate, weights.mlp.last.bias, tile.rows, width_, gated);
  float* hidden =
      record_ ? record.hidden.data() + tile.point * architecture_.layer_hidden : nullptr;
  worker.Apply(weights.mlp, active, tile.rows, hidden, gated, gated);
  if (!last) simd_.gelu(gated, nullptr, out, count);
  return out;
}

void Pass::Forward(const Weights& weights, int64_t batch, const float* input, float* output,
                   bool record) {
  const PointwiseLayout layout(architecture_, weights);
  batch_ = batch;
  record_ = record;
  Reserve(layout);

  Sweep([&](const Worker& worker, const Tile& tile) {
    float* f = InputPlace(worker, tile, 0);
    if (tile.inner_rows < tile.rows) std::fill_n(f, tile.rows * width_, 0);
    if (tile.inner_rows > 0) {
      const int64_t channels = architecture_.in_channels;
      const float* in =
          WithCoordinates(worker, tile, layout.lifting, input + tile.source * channels, channels);
      worker.Apply(layout.lifting, in, tile.inner_rows, nullptr, f + tile.skipped * width_);
    }
    Project(tile, f, false);
  });

  for (int l = 0; l < architecture_.layers; ++l) {
    for (std::size_t g = 0; g < integrals_.size(); ++g) {
      const bool on_lines = g + 1 == integrals_.size();
      const Buffer& whole = record ? records_[l].input : state_;
      integrals_[g].Forward(batch, (on_lines ? projected_ : whole).data(), layout.layers[l].mix[g],
                            record ? &records_[l].coefficients[g] : nullptr,
                            (on_lines ? mixed_ : across_).data(), !on_lines && g > 0);
    }
    Sweep([&](const Worker& worker, const Tile& tile) {
      const float* f = ForwardLayer(worker, tile, layout.layers[l], l);
      if (l + 1 < architecture_.layers) {
        Project(tile, f, false);
      } else if (tile.inner_rows > 0) {
        const Mlp& q = layout.projection;
        float* hidden =
            record ? records_.back().hidden.data() + tile.point * q.hidden.out : nullptr;
        worker.Apply(q, WithCoordinates(worker, tile, q, f + tile.skipped * width_, width_),
                     tile.inner_rows, hidden, output + tile.source * q.last.out);
      }
    });
  }
}

}  // namespace condop::kernels
