// Arithmetic on plain buffers, compiled by Highway for several instruction sets.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace condop::kernels {

// Row-major, with `stride` floats from one row to the next. A stride of 0 repeats one row.
template <class Float>
struct MatrixView {
  Float* data = nullptr;
  std::int64_t stride = 0;
};

// Element (i, k) is data[i * stride + k * step], so a transpose costs nothing.
struct LeftFactor {
  const float* data;
  std::int64_t stride;
  std::int64_t step = 1;

  [[nodiscard]] LeftFactor Transposed() const { return {data, step, stride}; }
  [[nodiscard]] LeftFactor From(std::int64_t row, std::int64_t column) const {
    return {data + row * stride + column * step, stride, step};
  }
};

// c = start + a b, where a is rows x depth and b is depth x columns.
struct Product {
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t depth;
  LeftFactor a;
  MatrixView<const float> b;
  MatrixView<float> c;
  MatrixView<const float> start = {};  // Null for zero, c to accumulate, or a bias.
};

// c = start + a * b, element by element, row after row. With a stride of 0, c sums the rows.
struct Elementwise {
  std::int64_t rows;
  std::int64_t columns;
  MatrixView<const float> a;
  MatrixView<const float> b;
  MatrixView<float> c;
  MatrixView<const float> start;
};

inline constexpr std::int64_t kSoftmaxColumns = 64;

// In place on [rows, kSoftmaxColumns]: z_ji <- exp(z_ji + offset_j - shift_i), or 0 below exp(-60).
struct SoftmaxTerms {
  float* z;
  std::int64_t rows;
  const float* offsets;
  float* shifts;
  bool find_shifts;  // Sets each to its column's largest z + offset.
  float* sums;       // Of each column of the result.
};

// The masses of a mixture of logistic laws between neighbouring edges, with a small relative error
// in both tails. Those level off at 60 scales.
struct LogisticMasses {
  struct Component {
    float weight;
    float mean;
    float rate;  // The scale's inverse.
  };

  std::span<const Component> components;
  std::span<const float> edges;
  float* masses;
};

// Updates Adam's two moments, and replaces the gradient by size * mean / sqrt(square).
struct AdamTerms {
  float* gradient;
  float* mean;
  float* square;
  std::int64_t count;
  float mean_memory;
  float square_memory;
  float size;
};

// gelu(z) = z Phi(z), to 3e-7, and its slope to 3e-6. Buffers may coincide.
struct Simd {
  std::string_view name;
  void (*multiply)(const Product& product);
  void (*multiply_elements)(const Elementwise& product);
  // out = gelu(z) + skip, where `skip` may be null.
  void (*gelu)(const float* z, const float* skip, float* out, std::int64_t count);
  void (*gelu_and_slope)(const float* z, float* value, float* slope, std::int64_t count);
  // out = gradient * gelu'(z).
  void (*gelu_backward)(const float* z, const float* gradient, float* out, std::int64_t count);
  void (*softmax_terms)(const SoftmaxTerms& terms);
  // To 2e-6, for angles up to some hundreds.
  void (*sine_and_cosine)(const float* angle, float* sine, float* cosine, std::int64_t count);
  // In place. Arguments below -80, and below 1e-37, count as those.
  void (*exp)(float* values, std::int64_t count);
  void (*log)(float* values, std::int64_t count);
  void (*logistic_masses)(const LogisticMasses& mixture);
  void (*adam)(const AdamTerms& terms);
};

// The instruction sets that this processor can run, best first.
[[nodiscard]] std::span<const Simd> SupportedSimd();

[[nodiscard]] inline const Simd& BestSimd() { return SupportedSimd().front(); }

}  // namespace condop::kernels
