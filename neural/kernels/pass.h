// One batch through an operator, forward and backward, with fused kernels.
//
// A sweep takes the grid a line at a time, in tiles. On each tile it finishes one layer, from the
// inverse transform along the line to the last GELU, and starts the next layer's transform. So a
// function crosses memory once a layer. Between sweeps, Integral works on the few coefficients.
// For the backward pass only the inputs of the GELUs are kept; their outputs are computed again.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "neural/kernels/geometry.h"
#include "neural/kernels/integral.h"
#include "neural/kernels/pointwise.h"

namespace condop::kernels {

class Pass {
 public:
  Pass(Architecture architecture, std::vector<std::int64_t> grid, const Simd& simd);
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

  // Maps [batch, grid..., in_channels] to [batch, grid..., out_channels].
  void Forward(const Weights& weights, std::int64_t batch, const float* input, float* output,
               bool record);

  // Follows a recorded Forward of the same weights and input. Overwrites all the gradients, and
  // `input_gradient` unless it is null. The last bits depend on the number of threads.
  void Backward(const Weights& weights, const float* input, const float* output_gradient,
                const Gradients& gradients, float* input_gradient);

  [[nodiscard]] const std::vector<std::int64_t>& grid() const { return geometry_.grid; }

 private:
  // Consecutive points of one line of the padded grid.
  struct Tile {
    std::int64_t line;
    std::int64_t first;  // Along the line.
    std::int64_t rows;
    std::int64_t point;  // In the padded batch.
    // Those of its points that are not padding, and their place in the input and the output.
    std::int64_t skipped;
    std::int64_t inner_rows;
    std::int64_t source;
  };

  // What one layer keeps for Backward.
  struct Record {
    Buffer input;
    Buffer linear;  // u.
    Buffer hidden;  // In P.
    Buffer gated;   // P(gelu(u)) + g * f.
    std::vector<Buffer> coefficients;
  };

  enum Scratch : std::uint8_t {
    kInput = Worker::kFirstFree,
    kLinear,
    kActive,
    kSlope,
    kOutput,
    kSpare
  };

  void Sweep(const std::function<void(const Worker&, const Tile&)>& body);
  [[nodiscard]] float* At(const Buffer& buffer, const Tile& tile) const {
    return buffer.data() + tile.point * width_;
  }
  // An MLP's input on the tile's inner points: `values`, then any coordinates.
  const float* WithCoordinates(const Worker& worker, const Tile& tile, const Mlp& mlp,
                               const float* values, std::int64_t channels) const;
  // The input of layer l, or for l = layers of the projection: kept, or computed again.
  const float* Input(const Worker& worker, const Tile& tile, int l) const;
  // Where that input is written.
  [[nodiscard]] float* InputPlace(const Worker& worker, const Tile& tile, int l) const;
  void Project(const Tile& tile, const float* values, bool adjoint) const;
  void Expand(const Tile& tile, const float* start, float* out, bool adjoint) const;

  void Reserve(const PointwiseLayout& layout);
  const float* ForwardLayer(const Worker& worker, const Tile& tile, const LayerWeights& weights,
                            int l) const;
  void BackwardLayer(const Worker& worker, const Tile& tile, const LayerWeights& weights, int l,
                     float* g) const;

  Architecture architecture_;
  Geometry geometry_;
  const Simd& simd_;
  std::int64_t width_;
  std::int64_t lines_;  // Of one function.
  std::vector<Integral> integrals_;
  std::vector<Worker> workers_;

  std::int64_t batch_ = 0;
  bool record_ = false;
  Buffer state_;   // The functions, or in Backward their gradients.
  Buffer across_;  // The terms of the groups that lack the last axis, or in Backward u's gradient.
  Buffer projected_;             // [lines, coefficients, width].
  Buffer mixed_;                 // Likewise.
  std::vector<Record> records_;  // The last is the projection's.
  Buffer transposes_;
};

// Lends passes, so that their buffers serve many calls. Safe to share between threads.
class PassPool {
 public:
  PassPool(Architecture architecture, const Simd& simd);

  [[nodiscard]] const Architecture& architecture() const { return architecture_; }

  // The pass returns to the pool with its last owner. Idle passes of other grids are freed.
  [[nodiscard]] std::shared_ptr<Pass> Borrow(const std::vector<std::int64_t>& grid) const;

 private:
  struct Shelf {
    std::mutex mutex;
    std::vector<std::unique_ptr<Pass>> idle;
  };

  Architecture architecture_;
  const Simd* simd_;
  std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

}  // namespace condop::kernels
