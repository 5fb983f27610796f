#include "neural/kernels/pointwise.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/arrays/safetensors.h"

namespace condop::kernels {
namespace {

using std::int64_t;

constexpr int kTiles = Worker::kFirstFree + 6;

int64_t WidestRow(const Architecture& a) {
  const int axes = static_cast<int>(a.modes.size());
  return std::max({a.in_channels + axes, a.width + axes, a.out_channels, a.lifting_hidden,
                   a.projection_hidden, a.layer_hidden});
}

}  // namespace

PointwiseLayout::PointwiseLayout(const Architecture& architecture, const Weights& weights) {
  for (const auto& [name, shape] : WeightShapes(architecture)) {
    if (shape.size() == 3) continue;
    entries[name] = {size, shape};
    size += (io::ElementCount(shape) + 15) / 16 * 16;  // Each starts a cache line.
  }
  const auto dense = [&](const std::string& name) -> Dense {
    const auto found = entries.find(name + ".weight");
    if (found == entries.end()) return {};
    const auto& [offset, shape] = found->second;
    return {shape[0],
            shape[1],
            weights.at(found->first),
            weights.at(name + ".bias"),
            offset,
            entries.at(name + ".bias").offset};
  };
  const auto mlp = [&](const std::string& name) {
    return Mlp{dense(name + ".hidden"), dense(name)};
  };
  lifting = mlp("lifting");
  projection = mlp("projection");
  for (int l = 0; l < architecture.layers; ++l) {
    const std::string name = fmt::format("layer{}", l);
    LayerWeights& layer =
        layers.emplace_back(LayerWeights{dense(name), {}, mlp(name + ".perceptron")});
    for (std::size_t g = 0; g < AxisGroups(architecture).size(); ++g) {
      layer.mix.push_back(weights.at(fmt::format("{}.mix{}", name, g)));
    }
    if (!architecture.fno()) continue;
    layer.gate = weights.at(name + ".gate");
    layer.gate_offset = entries.at(name + ".gate").offset;
  }
}

Worker::Worker(const Architecture& architecture, const Simd& simd)
    : simd_(simd),
      // The odd lines keep the tiles from competing for the same sets of the cache.
      tile_size_(kTilePoints * WidestRow(architecture) + 112),
      zeros_(std::max(kTilePoints, WidestRow(architecture)), 0),
      ones_(zeros_.size(), 1) {
  tiles_.Reserve(kTiles * tile_size_);
}

void Worker::Apply(const Dense& dense, const float* in, int64_t rows, float* out,
                   const float* start) const {
  simd_.multiply({rows,
                  dense.out,
                  dense.in,
                  {in, dense.in},
                  {dense.weight, dense.out},
                  {out, dense.out},
                  start == nullptr ? MatrixView<const float>{dense.bias, 0}
                                   : MatrixView<const float>{start, dense.out}});
}

void Worker::Apply(const Mlp& mlp, const float* in, int64_t rows, float* hidden, float* out,
                   const float* start) const {
  if (mlp.hidden.out > 0) {
    if (hidden == nullptr) hidden = tile(0);
    Apply(mlp.hidden, in, rows, hidden);
    simd_.gelu(hidden, nullptr, tile(0), rows * mlp.hidden.out);
    in = tile(0);
  }
  Apply(mlp.last, in, rows, out, start);
}

void Worker::Shift(const float* in, const float* gate, const float* bias, int64_t rows,
                   int64_t width, float* out) const {
  simd_.multiply_elements(
      {rows, width, {in, width}, {gate == nullptr ? ones() : gate, 0}, {out, width}, {bias, 0}});
}

void Worker::StartBackward(const PointwiseLayout& layout, const float* transposes) {
  std::fill_n(sums_.Reserve(layout.size), layout.size, 0);
  transposes_ = transposes;
}

void Worker::Back(const Dense& dense, const float* in, const float* g, int64_t rows,
                  int64_t columns, float* out, const float* start) const {
  float* weight = sums() + dense.weight_offset;
  float* bias = sums() + dense.bias_offset;
  if (dense.out == 1) {
    // One column is also one row, which fills the vectors.
    simd_.multiply({1, dense.in, rows, {g, 0}, {in, dense.in}, {weight, 0}, {weight, 0}});
  } else {
    simd_.multiply({dense.in,
                    dense.out,
                    rows,
                    {in, 1, dense.in},
                    {g, dense.out},
                    {weight, dense.out},
                    {weight, dense.out}});
  }
  simd_.multiply({1, dense.out, rows, {ones(), 0}, {g, dense.out}, {bias, 0}, {bias, 0}});
  if (out == nullptr) return;
  simd_.multiply({rows,
                  columns,
                  dense.out,
                  {g, dense.out},
                  {transposes_ + dense.weight_offset, dense.in},
                  {out, columns},
                  {start, columns}});
}

void Worker::Back(const Mlp& mlp, const float* in, const float* hidden, const float* g,
                  int64_t rows, int64_t columns, float* out) const {
  if (const int64_t size = mlp.hidden.out; size > 0) {
    if (hidden == nullptr) {
      Apply(mlp.hidden, in, rows, tile(0));
      hidden = tile(0);
    }
    simd_.gelu_and_slope(hidden, tile(0), tile(1), rows * size);
    Back(mlp.last, tile(0), g, rows, size, tile(0));
    Multiply(tile(0), tile(1), rows, size, tile(0));
    g = tile(0);
  }
  Back(mlp.first(), in, g, rows, columns, out);
}

void Worker::Multiply(const float* a, const float* b, int64_t rows, int64_t width,
                      float* out) const {
  simd_.multiply_elements({rows, width, {a, width}, {b, width}, {out, width}, {zeros(), 0}});
}

}  // namespace condop::kernels
