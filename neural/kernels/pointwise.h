// The parts of an operator that act on each point alone, forward and backward, on one tile of
// points that stays in cache throughout. Tiles are [points, channels].
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "neural/kernels/architecture.h"
#include "neural/kernels/buffer.h"
#include "neural/kernels/simd.h"

namespace condop::kernels {

inline constexpr std::int64_t kTilePoints = 96;

// Buffers with the shapes of WeightShapes, by name.
using Weights = std::map<std::string, const float*>;
using Gradients = std::map<std::string, float*>;

// Offsets are into PointwiseLayout's flat array.
struct Dense {
  std::int64_t in = 0;
  std::int64_t out = 0;
  const float* weight = nullptr;
  const float* bias = nullptr;
  std::int64_t weight_offset = 0;
  std::int64_t bias_offset = 0;
};

struct Mlp {
  Dense hidden;  // Of size 0 in an affine map.
  Dense last;

  [[nodiscard]] const Dense& first() const { return hidden.out > 0 ? hidden : last; }
};

struct LayerWeights {
  Dense linear;
  std::vector<const float*> mix;
  Mlp mlp;
  const float* gate = nullptr;
  std::int64_t gate_offset = 0;
};

// The weights by role. All but the T_m also have places in one flat array, for their transposes
// and for each thread's share of their gradients.
struct PointwiseLayout {
  PointwiseLayout(const Architecture& architecture, const Weights& weights);

  struct Entry {
    std::int64_t offset;
    std::vector<std::int64_t> shape;
  };

  std::map<std::string, Entry> entries;
  std::int64_t size = 0;
  Mlp lifting;
  std::vector<LayerWeights> layers;
  Mlp projection;
};

// One thread's tiles and gradient sums.
class Worker {
 public:
  // The tiles from kFirstFree on are the caller's.
  static constexpr int kFirstFree = 2;

  Worker(const Architecture& architecture, const Simd& simd);

  [[nodiscard]] float* tile(int index) const { return tiles_.data() + index * tile_size_; }

  // out = start + in W, where start defaults to the bias.
  void Apply(const Dense& dense, const float* in, std::int64_t rows, float* out,
             const float* start = nullptr) const;
  // Leaves the hidden layer's input in `hidden`, which may be null. `start` is as above.
  void Apply(const Mlp& mlp, const float* in, std::int64_t rows, float* hidden, float* out,
             const float* start = nullptr) const;
  // out = in + bias, or in * gate + bias.
  void Shift(const float* in, const float* gate, const float* bias, std::int64_t rows,
             std::int64_t width, float* out) const;
  // out = a * b.
  void Multiply(const float* a, const float* b, std::int64_t rows, std::int64_t width,
                float* out) const;

  // Clears the sums. `transposes` is in the layout's flat array.
  void StartBackward(const PointwiseLayout& layout, const float* transposes);
  [[nodiscard]] float* sums() const { return sums_.data(); }

  // From the output's gradient g, adds to the weights' sums, and writes the gradient of the first
  // `columns` inputs, added to `start` if that is not null.
  void Back(const Dense& dense, const float* in, const float* g, std::int64_t rows,
            std::int64_t columns, float* out, const float* start = nullptr) const;
  // With a null `hidden`, it is computed again.
  void Back(const Mlp& mlp, const float* in, const float* hidden, const float* g, std::int64_t rows,
            std::int64_t columns, float* out) const;

  // A row of either, long enough for any tile.
  [[nodiscard]] const float* zeros() const { return zeros_.data(); }
  [[nodiscard]] const float* ones() const { return ones_.data(); }

 private:
  const Simd& simd_;
  std::int64_t tile_size_;
  Buffer tiles_;
  Buffer sums_;
  const float* transposes_ = nullptr;
  std::vector<float> zeros_;
  std::vector<float> ones_;
};

}  // namespace condop::kernels
