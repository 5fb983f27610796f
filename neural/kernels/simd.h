// Arithmetic on plain buffers, compiled by Highway for several instruction sets.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace condop::kernels {

// Row-major, with `stride` floats from one row to the next.
template <class Float>
struct MatrixView {
  Float* data;
  std::int64_t stride;
};

// c = start + a b, where a is rows x depth and b is depth x columns.
struct Product {
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t depth;
  MatrixView<const float> a;
  MatrixView<const float> b;
  MatrixView<float> c;
  // Null for zero; c itself to accumulate; a stride of 0 for a bias.
  MatrixView<const float> start{nullptr, 0};
};

struct Simd {
  std::string_view name;
  void (*multiply)(const Product& product);
  // out = gelu(in) + skip, with gelu(z) = z Phi(z). `skip` may be null; buffers may coincide.
  void (*gelu)(const float* in, const float* skip, float* out, std::int64_t count);
};

// The instruction sets that this processor can run, best first.
[[nodiscard]] std::span<const Simd> SupportedSimd();

[[nodiscard]] inline const Simd& BestSimd() { return SupportedSimd().front(); }

}  // namespace condop::kernels
