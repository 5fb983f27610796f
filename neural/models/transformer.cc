#include "neural/models/transformer.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/block_diag.h>

#include <cmath>

#include "base/error.h"
#include "densities/grid.h"
#include "neural/kernels/geometry.h"
#include "neural/layers/layers.h"

namespace condop::neural {
namespace {

using densities::Axis;
using std::int64_t;

// Where patch p of an axis starts. Lengths differ by at most one point.
int64_t Start(int64_t points, int patches, int p) { return points * p / patches; }

densities::Grid Tokens(const TransformerOptions& o, const std::vector<int64_t>& grid) {
  std::vector<Axis> axes;
  for (const int64_t points : grid) {
    Require(points >= std::max(2, o.patches),
            "this transformer needs {} points on each axis, not {}", std::max(2, o.patches),
            points);
    axes.push_back(o.patches == 0 ? Axis::Trapezoid(-o.extent, o.extent, points)
                                  : Axis::Midpoint(-o.extent, o.extent, o.patches));
    for (int p = 0; p < o.patches; ++p) {
      axes.back().weights[p] =
          static_cast<double>(Start(points, o.patches, p + 1) - Start(points, o.patches, p));
    }
  }
  return densities::Grid(std::move(axes));
}

// Between one axis's points and the coefficients of all its patches.
at::Tensor Transform(const TransformerOptions& o, int64_t points, bool expand,
                     const at::Tensor& like) {
  std::vector<at::Tensor> blocks;
  for (int p = 0; p < o.patches; ++p) {
    const int64_t length = Start(points, o.patches, p + 1) - Start(points, o.patches, p);
    const auto t = kernels::RealTransform(kernels::Basis::kCosine, o.patch_modes, length);
    blocks.push_back(expand ? ToTensor({{t.values, t.coefficients}, t.expand})
                            : ToTensor({{t.coefficients, t.values}, t.project}));
  }
  return at::block_diag(blocks).t().to(like.options());
}

// From [batch, grid..., channels] to [batch, patches..., channels * coefficients].
at::Tensor Patch(const TransformerOptions& o, at::Tensor f) {
  for (int64_t a = 1; a + 1 < f.dim(); ++a) {
    f = f.movedim(a, -1).matmul(Transform(o, f.size(a), false, f));
    f = f.unflatten(-1, {o.patches, -1}).movedim(-2, a).flatten(-2);
  }
  return f;
}

at::Tensor Unpatch(const TransformerOptions& o, at::Tensor f, const std::vector<int64_t>& grid) {
  for (int64_t a = std::ssize(grid); a >= 1; --a) {
    f = f.unflatten(-1, {-1, o.patch_modes}).movedim(a, -2).flatten(-2);
    f = f.matmul(Transform(o, grid[a - 1], true, f)).movedim(-1, a);
  }
  return f;
}

}  // namespace

at::Tensor TransformTokens(const TransformerOptions& o, const Parameters& parameters,
                           const at::Tensor& values, const at::Tensor& points,
                           const at::Tensor& weights) {
  const at::Tensor waves = Sinusoids(points / o.extent, o.octaves).slice(-1, points.size(-1));
  at::Tensor f = Affine(parameters, "lifting", Append(Append(values, points), waves));
  for (int layer = 0; layer < o.layers; ++layer) {
    const std::string name = fmt::format("layer{}", layer);
    const auto qkv = Affine(parameters, name + ".attention.in", f).chunk(3, -1);
    const at::Tensor attended = Attend(qkv[0], qkv[1], qkv[2], weights.unsqueeze(0), o.heads);
    f = LayerNorm(parameters, name + ".attention.norm",
                  f + Affine(parameters, name + ".attention.out", attended));
    f = LayerNorm(parameters, name + ".perceptron.norm",
                  f + Mlp(parameters, name + ".perceptron", f));
  }
  return Affine(parameters, "projection", f);
}

Model MakeTransformer(const TransformerOptions& o, int axes, std::uint64_t seed,
                      const Compute& compute) {
  RequireWithin("width", o.width, 1, 4096);
  RequireWithin("layers", o.layers, 1, 256);
  RequireWithin("hidden", o.hidden, 1, 16384);
  RequireWithin("octaves", o.octaves, 0, 16);
  RequireWithin("patches", o.patches, 0, 1024);
  RequireWithin("patch_modes", o.patch_modes, 1, 64);
  RequireWithin("pointwise_hidden", o.pointwise_hidden, 0, 4096);
  RequireWithin("pointwise_width", o.pointwise_width, 1, 256);
  CheckHeads(o.heads, o.width);
  Require(o.extent > 0, "extent must be positive");
  const auto coefficients = std::llround(o.patches == 0 ? 1 : std::pow(o.patch_modes, axes));

  Initialiser initial(seed, compute);
  const bool pointwise = o.pointwise_hidden > 0;
  const int in = pointwise ? o.pointwise_width : o.in_channels;
  const int out = pointwise ? o.pointwise_width : o.out_channels;
  if (pointwise) {
    initial.Mlp("pointwise.lifting", o.in_channels, o.pointwise_hidden, in);
    initial.Mlp("pointwise.projection", in + out, o.pointwise_hidden, o.out_channels);
  }
  initial.Affine("lifting", in * coefficients + axes * (1 + 2L * o.octaves), o.width);
  for (int layer = 0; layer < o.layers; ++layer) {
    const std::string name = fmt::format("layer{}", layer);
    initial.Affine(name + ".attention.in", o.width, 3L * o.width);
    initial.Affine(name + ".attention.out", o.width, o.width);
    initial.LayerNorm(name + ".attention.norm", o.width);
    initial.Mlp(name + ".perceptron", o.width, o.hidden, o.width);
    initial.LayerNorm(name + ".perceptron.norm", o.width);
  }
  // A value sums all its patch's coefficients, so each starts smaller.
  initial.Affine("projection", o.width, out * coefficients, 1.0 / coefficients);

  const auto forward = [=, weights = initial.parameters()](const at::Tensor& input,
                                                           const at::Tensor&) {
    const auto grid = kernels::GridOf(axes, o.in_channels, input.sizes().vec());
    const densities::Grid tokens = Tokens(o, grid);
    const auto tensor = [&](const auto& values, std::vector<int64_t> shape) {
      return ToTensor({std::move(shape), {values.data(), values.data() + values.size()}})
          .to(input.options());
    };
    const at::Tensor lifted = pointwise ? Mlp(weights, "pointwise.lifting", input) : input;
    at::Tensor f = o.patches == 0 ? lifted : Patch(o, lifted);
    f = TransformTokens(o, weights, Rounded(f.flatten(1, -2), compute),
                        tensor(tokens.Points(), {tokens.size(), axes}),
                        tensor(tokens.weights(), {tokens.size()}))
            .unflatten(1, f.sizes().slice(1, axes))
            .to(input.scalar_type());
    if (o.patches > 0) f = Unpatch(o, f, grid);
    return pointwise ? Mlp(weights, "pointwise.projection", Append(lifted, f)) : f;
  };
  return {o, initial.parameters(), forward};
}

}  // namespace condop::neural
