#include "neural/models/mixture_operator.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/stack.h>

#include <cmath>
#include <numbers>

#include "base/error.h"
#include "neural/kernels/geometry.h"
#include "neural/layers/layers.h"

namespace condop::neural {
namespace {

using at::Tensor;

constexpr int kOwnFeatures = 36;
constexpr int kPairFeatures = 9;

// The columns of [..., parts, 6], each with a last axis of length 1 to broadcast along.
struct Parts {
  explicit Parts(const Tensor& parts) : Parts(parts.split(1, -1)) {}
  explicit Parts(const std::vector<Tensor>& c)
      : log_weight(c[0]), x(c[1]), y(c[2]), log_sy(c[3]), slope(c[4]), log_sx(c[5]) {}

  // In its own frame (u, v) a part is the standard normal.
  [[nodiscard]] Tensor V(const Tensor& at_y) const { return (at_y - y) * (-log_sy).exp(); }
  [[nodiscard]] Tensor U(const Tensor& at_x, const Tensor& at_y) const {
    const Tensor scale = (-log_sx).exp();
    return ((slope * y - x) * scale).addcmul(at_x, scale).addcmul(at_y, -slope * scale);
  }

  // Other parts in each one's frame, as [..., these, others].
  [[nodiscard]] Parts Relative(const Tensor& others) const {
    const Parts o(others.unsqueeze(-3).unbind(-1));
    return Parts({o.log_weight - log_weight, U(o.x, o.y), V(o.y), o.log_sy - log_sy,
                  (o.slope - slope) * (o.log_sy - log_sx).exp(), o.log_sx - log_sx});
  }

  // Of relative parts: the divergence from the standard normal.
  [[nodiscard]] Tensor Divergence() const {
    return (x * x + y * y + slope * slope + (2 * log_sx).exp() + (2 * log_sy).exp()) / 2 - log_sx -
           log_sy - 1;
  }

  Tensor log_weight, x, y, log_sy, slope, log_sx;
};

struct Reading {
  Tensor own;    // [batch, parts, kOwnFeatures].
  Tensor pairs;  // [batch, parts, parts, kPairFeatures].
  Parts others;  // Each part in each one's frame.
};

// `points` is x, y and the weight, each [batch, 1, points].
Reading Read(const Tensor& parts, const std::vector<Tensor>& points) {
  const Parts p(parts);
  const Tensor u = p.U(points[0], points[1]);
  const Tensor v = p.V(points[1]);
  const Tensor uu = u * u;
  const Tensor vv = v * v;
  const Tensor share = (p.log_weight - p.log_sx - p.log_sy).sub(uu + vv, 0.5).softmax(1);
  const Tensor r = share * points[2];
  const Tensor mass = r.sum(-1, true) + 1e-6;
  // Hermite polynomials, whose means vanish when the part fits.
  const Tensor in_u[] = {r, r * u, r * (uu - 1), r * u * (uu - 3), r * (uu * (uu - 6) + 3)};
  const Tensor in_v[] = {{}, v, vv - 1, v * (vv - 3), vv * (vv - 6) + 3};
  std::vector<Tensor> m;
  for (int degree = 1; degree <= 4; ++degree) {
    m.push_back(in_u[degree].sum(-1));
    for (int j = 1; j <= degree; ++j) m.push_back((in_u[degree - j] * in_v[j]).sum(-1));
  }
  const Tensor moments = at::stack(m, -1) / mass;
  m = moments.split(1, -1);

  const Tensor var_v = (m[4] + 1 - m[1] * m[1]).clamp_min(0.01);
  const Tensor lean = (m[3] - m[0] * m[1]) / var_v;
  const Tensor var_u = (m[2] + 1 - m[0] * m[0] - lean * lean * var_v).clamp_min(0.01);
  const Tensor gap = mass.log() - p.log_weight;
  const Tensor first = at::cat({gap, m[0], m[1], var_v.log() / 2, lean, var_u.log() / 2}, -1);
  // The second copy is scaled by its sampling error, which shows whether a misfit is real.
  const Tensor significant = (at::cat({gap, moments}, -1) * mass.sqrt() * 10).asinh() / 2;
  const Tensor own =
      at::cat({(first / 2).asinh() * 2, significant, moments.slice(-1, 5).asinh() / 2,
               p.log_weight / 3 + 0.7, p.x / 2, p.y / 2, 2 * p.log_sy, p.slope, 2 * p.log_sx},
              -1);

  const Parts o = p.Relative(parts);
  const Tensor overlap = r.bmm(share.mT()) / mass;
  const Tensor divergence = o.Divergence().clamp_min(0);
  return {own,
          at::stack({2 * overlap, (divergence + 0.01).log() / 3, 2 * (-divergence).exp(),
                     o.log_weight / 2, o.x, o.y, 2 * o.log_sy, o.slope, 2 * o.log_sx},
                    -1)
              .asinh(),
          o};
}

// `step` is in each part's own frame.
Tensor Move(const Tensor& parts, const Tensor& step) {
  const Parts p(parts);
  const Parts d(step);
  const Tensor dy = d.y * p.log_sy.exp();
  return at::cat(
      {(p.log_weight + d.log_weight).clamp_min(-12).log_softmax(-2),
       p.x + p.slope * dy + d.x * p.log_sx.exp(), p.y + dy, (p.log_sy + d.log_sy).clamp(-3, 2),
       (p.slope + d.slope * (p.log_sx - p.log_sy).exp()).clamp(-20, 20),
       (p.log_sx + d.log_sx).clamp(-3, 2)},
      -1);
}

Tensor Ring(const MixtureOptions& o) {
  io::FloatArray ring{{o.parts, 6}};
  const double radius = o.parts == 1 ? 0 : o.radius;
  const double spread = std::log(0.6 * o.radius);
  for (int k = 0; k < o.parts; ++k) {
    const double angle = 2 * std::numbers::pi * k / o.parts;
    for (const double value : {-std::log(o.parts), radius * std::cos(angle),
                               radius * std::sin(angle), spread, 0.0, spread})
      ring.values.push_back(static_cast<float>(value));
  }
  return ToTensor(ring);
}

}  // namespace

Model MakeMixtureOperator(const MixtureOptions& o, std::uint64_t seed, const Compute& compute) {
  Require(o.in_channels == 3 && o.out_channels == 6,
          "a mixture operator maps weighted points in the plane to parts, not grids to grids");
  RequireWithin("parts", o.parts, 1, 64);
  RequireWithin("layers", o.layers, 2, 256);
  RequireWithin("width", o.width, 2, 4096);
  Require(o.radius > 0, "radius must be positive");
  const int narrow = o.width / 2;
  Initialiser initial(seed, compute);
  initial.Uniform("layers", {o.layers, o.width}, 0.1);
  initial.Affine("own", kOwnFeatures, o.width);
  initial.LayerNorm("read.norm", o.width);
  initial.Mlp("read", o.width, o.width, o.width);
  initial.LayerNorm("pair.norm", o.width);
  initial.Affine("pair.ends", o.width, 2L * narrow);
  initial.Affine("pair.place", kPairFeatures, narrow);
  initial.Affine("pair.out", narrow, o.width);
  initial.LayerNorm("think.norm", o.width);
  initial.Mlp("think", o.width, 2L * o.width, o.width);
  initial.LayerNorm("state.norm", o.width);
  initial.Affine("move", o.width, 2L * o.out_channels, 0);
  initial.Uniform("pull", {narrow, 1}, 0);

  const auto forward = [=, w = initial.parameters(), ring = Ring(o)](const Tensor& input,
                                                                     const Tensor&) {
    (void)kernels::GridOf(1, 3, input.sizes().vec());
    const std::vector<Tensor> points = input.detach().mT().contiguous().split(1, 1);
    Tensor parts = ring.to(input.options()).expand({input.size(0), -1, -1});
    Tensor state;
    std::vector<Tensor> layers;
    for (int layer = 0; layer < o.layers; ++layer) {
      // Each layer is trained to improve what it is handed. Only the state carries gradients on.
      parts = parts.detach();
      const Reading reading = Read(parts, points);
      const Tensor own = Rounded(reading.own, compute);
      Tensor h = Affine(w, "own", own) + w.at("layers")[layer].to(own.scalar_type());
      if (state.defined()) h = h + state / 2;
      h = h + Mlp(w, "read", LayerNorm(w, "read.norm", h));
      const auto ends = Affine(w, "pair.ends", LayerNorm(w, "pair.norm", h)).chunk(2, -1);
      const Tensor messages = at::gelu(Affine(w, "pair.place", Rounded(reading.pairs, compute)) +
                                       ends[0].unsqueeze(2) + ends[1].unsqueeze(1));
      h = h + Affine(w, "pair.out", messages.sum(2));
      h = h + Mlp(w, "think", LayerNorm(w, "think.norm", h));
      state = LayerNorm(w, "state.norm", h);

      // A free step, a multiple of the part's misfit, and a pull towards each other part.
      const auto step = Affine(w, "move", state).to(input.scalar_type()).chunk(2, -1);
      const Tensor pull = messages.to(input.scalar_type()).matmul(w.at("pull").to(input.options()));
      const Parts& others = reading.others;
      const Tensor toward = at::stack({others.log_weight, others.x, others.y, others.log_sy,
                                       others.slope, others.log_sx},
                                      -1)
                                .clamp(-3, 3) *
                            reading.pairs.slice(-1, 0, 1);
      parts = Move(parts, (0.1 * step[0]).addcmul(step[1], reading.own.slice(-1, 0, 6)) +
                              (pull * toward).sum(2));
      layers.push_back(parts);
    }
    return at::stack(layers, 1);
  };
  return {o, initial.parameters(), forward, /*staged=*/true};
}

Tensor MixtureKernel(const Tensor& parts, const Tensor& nodes) {
  const Parts p(parts);
  const Tensor share = (p.log_weight - p.log_sy - p.V(nodes).square() / 2).softmax(-2);
  const Tensor scale = (-p.log_sx).exp();
  const Tensor centre = (p.x + p.slope * (nodes - p.y)) * scale;
  const Tensor u = (nodes * scale).unsqueeze(-1) - centre.unsqueeze(-2);
  const Tensor height = share * scale / std::sqrt(2 * std::numbers::pi);
  // The clamp keeps exp from subnormal results, which are slow.
  return (height.unsqueeze(-2) * (u.square().clamp_max(60) * -0.5).exp()).sum(-3);
}

Tensor MixtureLoss(const Tensor& layers, const Tensor& truth, const Tensor& nodes) {
  const Tensor kernel = MixtureKernel(truth, nodes);
  const Tensor error =
      (MixtureKernel(layers.select(1, -1), nodes) - kernel).abs().sum({1, 2}) / kernel.sum({1, 2});

  // Hershey and Olsen's variational divergence, sharpened so that it does not merge close parts.
  constexpr double kSharpness = 3;
  const auto cover = [&](const Tensor& parts) {
    const Parts p(parts);
    const Tensor divergence = p.Relative(truth.unsqueeze(1)).Divergence();
    return (p.log_weight - kSharpness * divergence).logsumexp(-2);
  };
  const Tensor weights = truth.select(-1, 0).exp().unsqueeze(1);
  const Tensor mismatch = (weights * (cover(truth.unsqueeze(1)) - cover(layers))).sum(-1);
  // Logarithms, since the aim is the typical case and not the rare failure.
  return (error + 0.05).log() + (mismatch.clamp_min(0) + 0.03).log().slice(1, 0, -1).mean(1);
}

}  // namespace condop::neural
