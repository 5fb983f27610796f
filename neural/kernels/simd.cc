#include "neural/kernels/simd.h"

#include <vector>

// The baseline, AVX2 and AVX-512. With these two left out, the sets are x86-64-v3 and v4.
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/kernels/simd.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace condop::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;
constexpr std::int64_t kLanes = hn::MaxLanes(Tag());

// A block of c that stays in registers. With kPartial its one vector has only `lanes` columns.
template <int kRows, int kVectors, bool kPartial>
HWY_INLINE void Block(const Product& p, std::int64_t row, std::int64_t column) {
  const Tag d;
  const std::size_t lanes = p.columns - column;
  const auto load = [&](const float* from) HWY_ATTR {
    return kPartial ? hn::LoadN(d, from, lanes) : hn::LoadU(d, from);
  };
  Vector sum[kRows][kVectors];
  HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
    HWY_UNROLL(8) for (int v = 0; v < kVectors; ++v) {
      sum[r][v] = p.start.data == nullptr
                      ? hn::Zero(d)
                      : load(p.start.data + (row + r) * p.start.stride + column + v * kLanes);
    }
  }
  const float* a = p.a.data + row * p.a.stride;
  const float* b = p.b.data + column;
  for (std::int64_t k = 0; k < p.depth; ++k, ++a, b += p.b.stride) {
    Vector right[kVectors];
    HWY_UNROLL(8) for (int v = 0; v < kVectors; ++v) right[v] = load(b + v * kLanes);
    HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
      const Vector left = hn::Set(d, a[r * p.a.stride]);
      HWY_UNROLL(8) for (int v = 0; v < kVectors; ++v) {
        sum[r][v] = hn::MulAdd(left, right[v], sum[r][v]);
      }
    }
  }
  HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
    HWY_UNROLL(8) for (int v = 0; v < kVectors; ++v) {
      float* to = p.c.data + (row + r) * p.c.stride + column + v * kLanes;
      kPartial ? hn::StoreN(sum[r][v], d, to, lanes) : hn::StoreU(sum[r][v], d, to);
    }
  }
}

template <int kVectors, bool kPartial>
void Columns(const Product p, std::int64_t column) {
  std::int64_t row = 0;
  for (; row + 6 <= p.rows; row += 6) Block<6, kVectors, kPartial>(p, row, column);
  for (; row + 4 <= p.rows; row += 4) Block<4, kVectors, kPartial>(p, row, column);
  for (; row + 2 <= p.rows; row += 2) Block<2, kVectors, kPartial>(p, row, column);
  if (row < p.rows) Block<1, kVectors, kPartial>(p, row, column);
}

void Multiply(const Product& p) {
  std::int64_t column = 0;
  for (; column + 2 * kLanes <= p.columns; column += 2 * kLanes) Columns<2, false>(p, column);
  for (; column < p.columns; column += kLanes) Columns<1, true>(p, column);
}

// Phi(-|z|) by Abramowitz and Stegun 26.2.17, whose error is under 7.5e-8.
HWY_INLINE Vector GeluOf(Vector z) {
  const Tag d;
  const Vector size = hn::Abs(z);
  const Vector t = hn::Div(hn::Set(d, 1), hn::MulAdd(size, hn::Set(d, 0.2316419F), hn::Set(d, 1)));
  Vector series = hn::Set(d, 1.330274429F);
  for (const float c : {-1.821255978F, 1.781477937F, -0.356563782F, 0.319381530F}) {
    series = hn::MulAdd(series, t, hn::Set(d, c));
  }
  // The floor keeps subnormal numbers, which are slow, out of the result.
  const Vector exponent = hn::Max(hn::Mul(hn::Mul(z, z), hn::Set(d, -0.5F)), hn::Set(d, -50));
  const Vector density = hn::Mul(hn::Exp(d, exponent), hn::Set(d, 0.39894228F));
  const Vector tail = hn::Mul(density, hn::Mul(series, t));
  return hn::NegMulAdd(size, tail, hn::ZeroIfNegative(z));
}

void Gelu(const float* in, const float* skip, float* out, std::int64_t count) {
  const Tag d;
  std::int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    const Vector base = skip == nullptr ? hn::Zero(d) : hn::LoadU(d, skip + i);
    hn::StoreU(hn::Add(GeluOf(hn::LoadU(d, in + i)), base), d, out + i);
  }
  if (const std::size_t rest = count - i; rest > 0) {
    const Vector base = skip == nullptr ? hn::Zero(d) : hn::LoadN(d, skip + i, rest);
    hn::StoreN(hn::Add(GeluOf(hn::LoadN(d, in + i, rest)), base), d, out + i, rest);
  }
}

}  // namespace

Simd Table() { return {.name = hwy::TargetName(HWY_TARGET), .multiply = Multiply, .gelu = Gelu}; }

}  // namespace condop::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace condop::kernels {

// The compiler's processor test stands in for Highway's, which comes only as a shared library.
std::span<const Simd> SupportedSimd() {
  static const std::vector<Simd> supported = [] {
    std::vector<Simd> tables;
#if HWY_TARGETS & HWY_AVX3
    if (__builtin_cpu_supports("x86-64-v4")) tables.push_back(N_AVX3::Table());
#endif
#if HWY_TARGETS & HWY_AVX2
    if (__builtin_cpu_supports("x86-64-v3")) tables.push_back(N_AVX2::Table());
#endif
    tables.push_back(HWY_STATIC_DISPATCH(Table)());
    return tables;
  }();
  return supported;
}

}  // namespace condop::kernels
#endif
