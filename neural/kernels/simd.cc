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

// The depth of a panel of b, which is copied to stay in the first-level cache whatever its stride.
constexpr std::int64_t kPanelDepth = 4096 / (2 * kLanes);

enum class Panel : std::uint8_t {
  kFill,     // Two vectors wide, read from b and copied for the blocks below.
  kReuse,    // Read from that copy.
  kPartial,  // One vector at most, read from b.
};

// Rows of c that stay in registers. The product's views start at the panel's first column.
template <int kRows, Panel kPanel>
HWY_INLINE void Block(const Product& p, std::int64_t row, float* HWY_RESTRICT copy) {
  constexpr int kVectors = kPanel == Panel::kPartial ? 1 : 2;
  const Tag d;
  const auto load = [&](const float* from) HWY_ATTR {
    return kPanel == Panel::kPartial ? hn::LoadN(d, from, p.columns) : hn::LoadU(d, from);
  };
  Vector sum[kRows][kVectors];
  HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
    HWY_UNROLL(8) for (int v = 0; v < kVectors; ++v) {
      sum[r][v] = p.start.data == nullptr
                      ? hn::Zero(d)
                      : load(p.start.data + (row + r) * p.start.stride + v * kLanes);
    }
  }
  const std::int64_t stride = p.a.stride;
  const std::int64_t step = p.a.step;
  const std::int64_t b_stride = p.b.stride;
  const float* a = p.a.data + row * stride;
  const float* b = p.b.data;
  HWY_UNROLL(2)
  for (std::int64_t k = p.depth; k > 0; --k, a += step, b += b_stride, copy += 2 * kLanes) {
    Vector right[kVectors];
    HWY_UNROLL(8) for (int v = 0; v < kVectors; ++v) {
      right[v] = kPanel == Panel::kReuse ? hn::Load(d, copy + v * kLanes) : load(b + v * kLanes);
      if (kPanel == Panel::kFill) hn::Store(right[v], d, copy + v * kLanes);
    }
    HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
      const Vector left = hn::Set(d, a[r * stride]);
      HWY_UNROLL(8)
      for (int v = 0; v < kVectors; ++v) sum[r][v] = hn::MulAdd(left, right[v], sum[r][v]);
    }
  }
  float* const c = p.c.data + row * p.c.stride;
  const std::int64_t c_stride = p.c.stride;
  HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
    HWY_UNROLL(8) for (int v = 0; v < kVectors; ++v) {
      float* to = c + r * c_stride + v * kLanes;
      kPanel == Panel::kPartial ? hn::StoreN(sum[r][v], d, to, p.columns)
                                : hn::StoreU(sum[r][v], d, to);
    }
  }
}

// Takes the rows from `row` on, or just one block of them if it fills. Returns the next row.
template <Panel kPanel>
HWY_NOINLINE std::int64_t Blocks(const Product& p, std::int64_t row, float* HWY_RESTRICT copy) {
  while (row < p.rows) {
    // Blocks of under four rows wait on their own sums, so 7 to 9 rows split evenly.
    const std::int64_t left = p.rows - row;
    const std::int64_t rows = left > 9 ? 6 : left > 6 ? 4 : left;
    switch (rows) {
      case 6:
        Block<6, kPanel>(p, row, copy);
        break;
      case 5:
        Block<5, kPanel>(p, row, copy);
        break;
      case 4:
        Block<4, kPanel>(p, row, copy);
        break;
      case 3:
        Block<3, kPanel>(p, row, copy);
        break;
      case 2:
        Block<2, kPanel>(p, row, copy);
        break;
      default:
        Block<1, kPanel>(p, row, copy);
    }
    row += rows;
    if (kPanel == Panel::kFill) break;
  }
  return row;
}

// With one column, vectors run along the depth instead.
void Dots(const Product& p) {
  const Tag d;
  for (std::int64_t row = 0; row < p.rows; ++row) {
    const float* a = p.a.data + row * p.a.stride;
    Vector even = hn::Zero(d);
    Vector odd = hn::Zero(d);
    for (std::int64_t k = 0; k < p.depth; k += 2 * kLanes) {
      even = hn::MulAdd(hn::LoadU(d, a + k), hn::LoadU(d, p.b.data + k), even);
      odd = hn::MulAdd(hn::LoadU(d, a + k + kLanes), hn::LoadU(d, p.b.data + k + kLanes), odd);
    }
    const float start = p.start.data == nullptr ? 0 : p.start.data[row * p.start.stride];
    p.c.data[row * p.c.stride] = start + hn::ReduceSum(d, hn::Add(even, odd));
  }
}

void Multiply(const Product& p) {
  if (p.columns == 1 && p.a.step == 1 && p.b.stride == 1 && p.depth % (2 * kLanes) == 0) {
    Dots(p);
    return;
  }
  HWY_ALIGN float copy[kPanelDepth * 2 * kLanes];
  Product panel = p;
  for (std::int64_t k = 0; k < p.depth; k += kPanelDepth) {
    panel.depth = HWY_MIN(kPanelDepth, p.depth - k);
    panel.a.data = p.a.data + k * p.a.step;
    const MatrixView<const float> start =
        k == 0 ? p.start : MatrixView<const float>{p.c.data, p.c.stride};
    for (std::int64_t column = 0; column < p.columns; column += panel.columns) {
      const std::int64_t left = p.columns - column;
      panel.columns = left >= 2 * kLanes ? 2 * kLanes : HWY_MIN(kLanes, left);
      panel.b.data = p.b.data + k * p.b.stride + column;
      panel.c.data = p.c.data + column;
      panel.start = {start.data == nullptr ? nullptr : start.data + column, start.stride};
      if (panel.columns == 2 * kLanes) {
        Blocks<Panel::kReuse>(panel, Blocks<Panel::kFill>(panel, 0, copy), copy);
      } else {
        Blocks<Panel::kPartial>(panel, 0, copy);
      }
    }
  }
}

// Loads and stores at one offset in any buffer: whole vectors, or the last few floats.
template <bool kWhole>
struct Access {
  std::int64_t offset;
  std::int64_t lanes;

  HWY_INLINE Vector Load(const float* from) const {
    return kWhole ? hn::LoadU(Tag(), from + offset) : hn::LoadN(Tag(), from + offset, lanes);
  }
  HWY_INLINE void Store(Vector value, float* to) const {
    kWhole ? hn::StoreU(value, Tag(), to + offset) : hn::StoreN(value, Tag(), to + offset, lanes);
  }
};

template <class Body>
HWY_INLINE void ForVectors(std::int64_t count, const Body& body) {
  std::int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) body(Access<true>{i, kLanes});
  if (i < count) body(Access<false>{i, count - i});
}

void MultiplyElements(const Elementwise& product) {
  Elementwise p = product;
  for (std::int64_t row = 0; row < p.rows; ++row) {
    ForVectors(p.columns, [&](auto at) HWY_ATTR {
      at.Store(hn::MulAdd(at.Load(p.a.data), at.Load(p.b.data), at.Load(p.start.data)), p.c.data);
    });
    p.a.data += p.a.stride;
    p.b.data += p.b.stride;
    p.c.data += p.c.stride;
    p.start.data += p.start.stride;
  }
}

// Minimax fits in a = |z| on [0, 5.6], highest power first. Phi(-a) is the eighth power of the
// first, which needs no exponential or division. Times the second, it is Phi(-a) - a phi(a).
constexpr float kReach = 5.6F;
constexpr float kRoot[] = {3.4876828e-6F,   -3.88241845e-5F, -2.4440088e-5F, 1.59184557e-3F,
                           -7.41491399e-4F, -0.0319013386F,  -0.0914613002F, 0.917004116F};
constexpr float kSlope[] = {-1.6940492e-3F, 0.0199287662F, -0.108277195F,
                            -0.637351587F,  -0.797722767F, 0.999994928F};

template <int kTerms>
HWY_INLINE Vector Polynomial(const float (&coefficients)[kTerms], Vector a) {
  Vector sum = hn::Set(Tag(), coefficients[0]);
  HWY_UNROLL(8)
  for (int i = 1; i < kTerms; ++i) sum = hn::MulAdd(sum, a, hn::Set(Tag(), coefficients[i]));
  return sum;
}

struct Activation {
  HWY_INLINE explicit Activation(Vector input)
      : z(input), a(hn::Min(hn::Set(Tag(), kReach), hn::Abs(z))), tail(Polynomial(kRoot, a)) {
    HWY_UNROLL(4) for (int i = 0; i < 3; ++i) tail = hn::Mul(tail, tail);
  }

  HWY_INLINE Vector Value() const { return hn::NegMulAdd(a, tail, hn::Max(hn::Zero(Tag()), z)); }
  HWY_INLINE Vector Slope() const {
    const Vector below = hn::Mul(tail, Polynomial(kSlope, a));
    return hn::IfNegativeThenElse(z, below, hn::Sub(hn::Set(Tag(), 1), below));
  }

  Vector z;
  Vector a;
  Vector tail;
};

void Gelu(const float* z, const float* skip, float* out, std::int64_t count) {
  ForVectors(count, [=](auto at) HWY_ATTR {
    const Vector value = Activation(at.Load(z)).Value();
    at.Store(skip == nullptr ? value : hn::Add(value, at.Load(skip)), out);
  });
}

void GeluAndSlope(const float* z, float* value, float* slope, std::int64_t count) {
  ForVectors(count, [=](auto at) HWY_ATTR {
    const Activation activation(at.Load(z));
    at.Store(activation.Value(), value);
    at.Store(activation.Slope(), slope);
  });
}

void GeluBackward(const float* z, const float* gradient, float* out, std::int64_t count) {
  ForVectors(count, [=](auto at) HWY_ATTR {
    at.Store(hn::Mul(at.Load(gradient), Activation(at.Load(z)).Slope()), out);
  });
}

void ExpColumns(const SoftmaxTerms& t) {
  const Tag d;
  constexpr int kVectors = 4;  // Independent chains, to hide the latency of exp.
  const Vector floor = hn::Set(d, -60);
  for (std::int64_t column = 0; column < kSoftmaxColumns; column += kVectors * kLanes) {
    Vector shift[kVectors];
    Vector sum[kVectors];
    const auto rows = [&](const auto& body) HWY_ATTR {
      for (std::int64_t row = 0; row < t.rows; ++row) {
        const Vector offset = hn::Set(d, t.offsets[row]);
        HWY_UNROLL(4) for (int v = 0; v < kVectors; ++v) {
          float* z = t.z + row * kSoftmaxColumns + column + v * kLanes;
          body(v, hn::Add(hn::LoadU(d, z), offset), z);
        }
      }
    };
    for (int v = 0; v < kVectors; ++v) {
      shift[v] = t.find_shifts ? hn::Neg(hn::Inf(d)) : hn::LoadU(d, t.shifts + column + v * kLanes);
      sum[v] = hn::Zero(d);
    }
    if (t.find_shifts)
      rows([&](int v, Vector z, float*) HWY_ATTR { shift[v] = hn::Max(shift[v], z); });
    rows([&](int v, Vector z, float* to) HWY_ATTR {
      z = hn::Sub(z, shift[v]);
      const auto tiny = hn::Lt(z, floor);
      const Vector term = hn::IfThenZeroElse(tiny, hn::Exp(d, hn::IfThenZeroElse(tiny, z)));
      sum[v] = hn::Add(sum[v], term);
      hn::StoreU(term, d, to);
    });
    for (int v = 0; v < kVectors; ++v) {
      hn::StoreU(shift[v], d, t.shifts + column + v * kLanes);
      hn::StoreU(sum[v], d, t.sums + column + v * kLanes);
    }
  }
}

void SineAndCosine(const float* angle, float* sine, float* cosine, std::int64_t count) {
  ForVectors(count, [=](auto at) HWY_ATTR {
    Vector s;
    Vector c;
    hn::SinCos(Tag(), at.Load(angle), s, c);
    at.Store(s, sine);
    at.Store(c, cosine);
  });
}

void Exp(float* values, std::int64_t count) {
  const Tag d;
  ForVectors(count, [=](auto at) HWY_ATTR {
    at.Store(hn::Exp(d, hn::Max(at.Load(values), hn::Set(d, -80))), values);
  });
}

void Log(float* values, std::int64_t count) {
  const Tag d;
  ForVectors(count, [=](auto at) HWY_ATTR {
    at.Store(hn::Log(d, hn::Max(at.Load(values), hn::Set(d, 1e-37F))), values);
  });
}

void Logistic(const LogisticMasses& mixture) {
  const Tag d;
  const auto [components, edges, masses] = mixture;
  const auto rise = [&](Vector v) HWY_ATTR { return hn::Sub(hn::Slide1Down(d, v), v); };
  for (std::size_t i = 0; i + 1 < edges.size(); i += kLanes - 1) {
    const std::size_t lanes = HWY_MIN(edges.size() - i, std::size_t{kLanes});
    const Vector z = hn::LoadN(d, &edges[i], lanes);
    // The CDF is a step at each mean plus a tail on either side. Kept apart, they do not cancel.
    Vector steps = hn::Zero(d);
    Vector tails = hn::Zero(d);
    Vector divisor = hn::Set(d, 1);  // Common to the tails, so that there is one division.
    for (const auto& [weight, mean, rate] : components) {
      const Vector offset = hn::Sub(z, hn::Set(d, mean));
      const Vector odds =
          hn::Exp(d, hn::Max(hn::Mul(hn::Abs(offset), hn::Set(d, -rate)), hn::Set(d, -60)));
      const auto past = hn::Ge(offset, hn::Zero(d));
      const Vector share = hn::IfThenElse(past, hn::Set(d, -weight), hn::Set(d, weight));
      steps = hn::MaskedAddOr(steps, past, steps, hn::Set(d, weight));
      tails = hn::MulAdd(odds, hn::MulAdd(share, divisor, tails), tails);
      divisor = hn::MulAdd(odds, divisor, divisor);
    }
    tails = hn::Div(tails, divisor);
    hn::StoreN(hn::ZeroIfNegative(hn::Add(rise(steps), rise(tails))), d, masses + i, lanes - 1);
  }
}

void Adam(const AdamTerms& terms) {
  const Tag d;
  const AdamTerms t = terms;
  ForVectors(t.count, [=](auto at) HWY_ATTR {
    // The offset keeps the moments clear of denormal numbers.
    const Vector g = hn::Add(at.Load(t.gradient), hn::Set(d, 1e-15F));
    const Vector mean = hn::MulAdd(hn::Sub(at.Load(t.mean), g), hn::Set(d, t.mean_memory), g);
    const Vector g2 = hn::Mul(g, g);
    const Vector square =
        hn::MulAdd(hn::Sub(at.Load(t.square), g2), hn::Set(d, t.square_memory), g2);
    at.Store(mean, t.mean);
    at.Store(square, t.square);
    at.Store(
        hn::Div(hn::Mul(mean, hn::Set(d, t.size)), hn::Add(hn::Sqrt(square), hn::Set(d, 1e-8F))),
        t.gradient);
  });
}

}  // namespace

Simd Table() {
  return {hwy::TargetName(HWY_TARGET),
          Multiply,
          MultiplyElements,
          Gelu,
          GeluAndSlope,
          GeluBackward,
          ExpColumns,
          SineAndCosine,
          Exp,
          Log,
          Logistic,
          Adam};
}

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
