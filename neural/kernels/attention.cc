#include "neural/kernels/attention.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "neural/kernels/buffer.h"

namespace condop::kernels {
namespace {

using std::int64_t;

constexpr int64_t kTile = kSoftmaxColumns;

// One head of one case. Its tiles have the queries along their rows, so that a softmax runs down
// the columns, and a product fills its vectors even when the head is narrow.
class Head {
 public:
  Head(const Attention& a, const Simd& simd)
      : a_(a), simd_(simd), scale_(1 / std::sqrt(static_cast<float>(a.size))) {
    scores_.Reserve(a.keys * kTile);
    narrow_.Reserve(a.size * kTile);
  }

  void Select(int64_t index, int64_t tile) {
    index_ = index;
    first_ = tile * kTile;
    count_ = std::min(kTile, a_.queries - first_);
  }

  void Forward(float* out, float* log_sums) {
    std::array<float, kTile> peaks{};
    std::array<float, kTile> sums{};
    Scores();
    simd_.softmax_terms({scores_.data(), a_.keys, LogWeights(), peaks.data(), true, sums.data()});
    Weighted(a_.v, scores_.data());
    for (int64_t i = 0; i < count_; ++i) {
      log_sums[index_ * a_.queries + first_ + i] = peaks[i] + std::log(sums[i]);
      Scatter(i, 1 / sums[i], out);
    }
  }

  void Backward(const float* out, const float* log_sums, const float* of_out, float* of_q,
                float* of_k, float* of_v) {
    std::array<float, kTile> shifts{};
    std::array<float, kTile> sums{};
    std::copy_n(log_sums + index_ * a_.queries + first_, count_, shifts.data());
    // The columns past the last query get P = 0.
    std::fill(shifts.begin() + count_, shifts.end(), 1e30F);
    Scores();
    float* p = scores_.data();
    simd_.softmax_terms({p, a_.keys, LogWeights(), shifts.data(), false, sums.data()});

    const MatrixView<const float> g{of_out + QueryOffset(width()), width()};
    const auto accumulate = [&](const float* left, MatrixView<const float> right, float* to) {
      to += KeyOffset(width());
      simd_.multiply({a_.keys,
                      a_.size,
                      count_,
                      {left, kTile},
                      right,
                      {to, width()},
                      {first_ == 0 ? nullptr : to, width()}});
    };
    accumulate(p, g, of_v);

    // The scores' gradient is P_ij <g_i, v_j - out_i>.
    for (int64_t i = 0; i < count_; ++i) {
      const float* row = g.data + i * g.stride;
      shifts[i] = -scale_ * std::inner_product(row, row + a_.size, out + (row - of_out), 0.0F);
    }
    float* s = slopes_.Reserve(a_.keys * kTile);
    Against(a_.v, g, s, shifts.data());
    sums.fill(0);
    simd_.multiply_elements({a_.keys, kTile, {s, kTile}, {p, kTile}, {s, kTile}, {sums.data(), 0}});
    accumulate(s, {a_.q.data + QueryOffset(a_.q.stride), a_.q.stride}, of_k);
    Weighted(a_.k, s);
    for (int64_t i = 0; i < count_; ++i) Scatter(i, 1, of_q);
  }

 private:
  [[nodiscard]] int64_t width() const { return a_.heads * a_.size; }
  [[nodiscard]] int64_t QueryOffset(int64_t stride) const {
    return (index_ / a_.heads * a_.queries + first_) * stride + index_ % a_.heads * a_.size;
  }
  [[nodiscard]] int64_t KeyOffset(int64_t stride) const {
    return index_ / a_.heads * a_.keys * stride + index_ % a_.heads * a_.size;
  }
  [[nodiscard]] const float* LogWeights() const {
    return a_.log_weights.data + index_ / a_.heads * a_.log_weights.stride;
  }

  // to[j, i] = start[i] + <keys_j, tile_i> / sqrt(d).
  void Against(MatrixView<const float> keys, MatrixView<const float> tile, float* to,
               const float* start) {
    float* t = narrow_.data();
    if (count_ < kTile) std::fill_n(t, a_.size * kTile, 0);
    for (int64_t i = 0; i < count_; ++i) {
      for (int64_t c = 0; c < a_.size; ++c)
        t[c * kTile + i] = scale_ * tile.data[i * tile.stride + c];
    }
    simd_.multiply({a_.keys,
                    kTile,
                    a_.size,
                    {keys.data + KeyOffset(keys.stride), keys.stride},
                    {t, kTile},
                    {to, kTile},
                    {start, 0}});
  }
  void Scores() {
    Against(a_.k, {a_.q.data + QueryOffset(a_.q.stride), a_.q.stride}, scores_.data(), nullptr);
  }

  // narrow_[c, i] = sum_j keys[j, c] weights[j, i], which Scatter writes to row i of the tile.
  void Weighted(MatrixView<const float> keys, const float* weights) {
    simd_.multiply({a_.size,
                    kTile,
                    a_.keys,
                    {keys.data + KeyOffset(keys.stride), 1, keys.stride},
                    {weights, kTile},
                    {narrow_.data(), kTile}});
  }
  void Scatter(int64_t i, float factor, float* to) const {
    to += QueryOffset(width()) + i * width();
    for (int64_t c = 0; c < a_.size; ++c) to[c] = factor * narrow_.data()[c * kTile + i];
  }

  const Attention& a_;
  const Simd& simd_;
  float scale_;
  int64_t index_ = 0;
  int64_t first_ = 0;
  int64_t count_ = 0;
  Buffer scores_;
  Buffer slopes_;
  Buffer narrow_;
};

}  // namespace

void AttentionForward(const Attention& a, float* out, float* log_sums, const Simd& simd) {
  const int64_t tiles = (a.queries + kTile - 1) / kTile;
  ParallelShares(a.batch * a.heads * tiles, [&](int, int64_t task, int64_t end) {
    for (Head head(a, simd); task < end; ++task) {
      head.Select(task / tiles, task % tiles);
      head.Forward(out, log_sums);
    }
  });
}

void AttentionBackward(const Attention& a, const float* out, const float* log_sums,
                       const float* of_out, float* of_q, float* of_k, float* of_v,
                       const Simd& simd) {
  // A head's tiles all add to the same keys, so one thread takes them.
  ParallelShares(a.batch * a.heads, [&](int, int64_t index, int64_t end) {
    for (Head head(a, simd); index < end; ++index) {
      for (int64_t tile = 0; tile * kTile < a.queries; ++tile) {
        head.Select(index, tile);
        head.Backward(out, log_sums, of_out, of_q, of_k, of_v);
      }
    }
  });
}

}  // namespace condop::kernels
