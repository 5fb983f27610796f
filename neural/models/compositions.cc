#include "neural/models/compositions.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/stack.h>

#include <cmath>

#include "base/error.h"
#include "neural/kernels/geometry.h"
#include "neural/layers/layers.h"

namespace condop::neural {
namespace {

using std::int64_t;
using Box = std::vector<std::vector<double>>;

void Adopt(const Model& inner, const std::string& prefix, Parameters& parameters) {
  for (const auto& [name, tensor] : inner.parameters) parameters[prefix + name] = tensor;
}

void FitBox(std::string_view name, Box& box, int axes) {
  if (box.size() == 1) box.resize(axes, box.front());
  Require(std::ssize(box) == axes, "{} must have one pair, or one for each of {} axes", name, axes);
  for (const auto& ends : box) {
    Require(ends.size() == 2 && ends[0] >= 0 && ends[0] < ends[1] && ends[1] <= 1,
            "{} must hold pairs [lower, upper] between 0 and 1", name);
  }
}

// The nodes [first, last) between two ends. One on an end is inside, despite rounding.
std::pair<int64_t, int64_t> Inside(const std::vector<double>& ends, int64_t nodes) {
  const auto length = static_cast<double>(nodes - 1);
  return {std::ceil(ends[0] * length - 1e-9), std::floor(ends[1] * length + 1e-9) + 1};
}

}  // namespace

Model MakeAugmented(AugmentedOptions o, int axes, const MakeInner& make, std::uint64_t seed,
                    const Compute& compute) {
  RequireWithin("vector_size", o.vector_size, 1, 1024);
  RequireWithin("features", o.features, 0, 1024);
  RequireWithin("hidden", o.hidden, 1, 16384);
  RequireWithin("averaged_axes", o.averaged_axes, 0, axes - 1);
  constexpr int kOctaves = 3;
  Initialiser initial(seed, compute);
  if (o.features > 0) {
    initial.Affine("psi.hidden", o.vector_size, o.hidden, 3);
    initial.Affine("psi", o.hidden, o.features, 2);
    initial.Affine("h.hidden", axes * (1 + 2L * kOctaves), o.hidden, 3);
    initial.Affine("h", o.hidden, o.features, 2);
  }
  Parameters weights = initial.parameters();
  const Model inner =
      make(o.inner, o.in_channels + (o.features > 0 ? o.features : o.vector_size), o.out_channels);
  o.inner = inner.architecture;
  Adopt(inner, "inner.", weights);

  const auto forward = [=](const at::Tensor& input, const at::Tensor& vector) {
    const auto grid = kernels::GridOf(axes, o.in_channels, input.sizes().vec());
    Require(vector.defined() && vector.sizes().equals({input.size(0), o.vector_size}),
            "the operator takes a vector of size {} with each function", o.vector_size);
    at::Tensor v = o.features > 0 ? Mlp(weights, "psi", vector) : vector;
    for (int a = 0; a < axes; ++a) v = v.unsqueeze(1);
    if (o.features > 0)
      v = v * Mlp(weights, "h", Sinusoids(Midpoints(grid, input), kOctaves)).unflatten(0, grid);
    at::Tensor f = inner.forward(Append(input, v), {});
    for (int a = 0; a < o.averaged_axes; ++a) f = f.mean(-2);
    return f;
  };
  return {o, weights, forward};
}

Model MakeFullSpace(FullSpaceOptions o, int axes, const MakeInner& make) {
  Require(o.clip > 0, "clip must be positive");
  FitBox("input_box", o.input_box, axes);
  FitBox("output_box", o.output_box, axes);
  const Model inner = make(o.inner, o.in_channels, o.out_channels);
  o.inner = inner.architecture;
  Parameters weights;
  Adopt(inner, "inner.", weights);

  const auto forward = [=](const at::Tensor& input, const at::Tensor& vector) {
    const auto grid = kernels::GridOf(axes, o.in_channels, input.sizes().vec());
    at::Tensor f = input;
    // Padding lists the last axis first, and a negative amount crops.
    std::vector<int64_t> crop(2, 0);
    std::vector<int64_t> extend(2, 0);
    for (int a = axes - 1; a >= 0; --a) {
      const auto [first, last] = Inside(o.input_box[a], grid[a]);
      const auto [lower, upper] = Inside(o.output_box[a], grid[a]);
      const int64_t begin = std::max(first, lower);
      const int64_t end = std::min(last, upper);
      Require(begin < end, "input_box and output_box share no node on axis {}", a);
      f = f.slice(a + 1, first, last);
      crop.insert(crop.end(), {first - begin, end - last});
      extend.insert(extend.end(), {begin, grid[a] - end});
    }
    f = inner.forward(f.clamp(-o.clip, o.clip), vector);
    return at::constant_pad_nd(at::constant_pad_nd(f, crop), extend);
  };
  return {o, weights, forward};
}

Model MakeCascade(CascadeOptions o, int axes, const MakeInner& make) {
  RequireWithin("the length of gains", std::ssize(o.gains), 1, 16);
  RequireWithin("powers", o.powers, 1, 16);
  Require(o.in_channels == o.out_channels, "a cascade's output has its input's channels");
  std::vector<Model> stages;
  Parameters weights;
  for (std::size_t s = 0; s < o.gains.size(); ++s) {
    stages.push_back(make(o.inner, o.in_channels * (o.powers + 1), o.out_channels));
    Adopt(stages.back(), fmt::format("stage{}.", s), weights);
  }
  o.inner = stages.front().architecture;

  const auto forward = [=](const at::Tensor& input, const at::Tensor& vector) {
    (void)kernels::GridOf(axes, o.in_channels, input.sizes().vec());
    std::vector<at::Tensor> estimates;
    for (std::size_t s = 0; s < stages.size(); ++s) {
      // Each stage is trained to improve what it is handed, which keeps exp out of the gradient.
      const at::Tensor seen = s == 0 ? input : estimates.back().detach();
      std::vector<at::Tensor> features = {(seen - input).asinh() / 2};
      for (int k = 0; k < o.powers; ++k) {
        features.push_back((seen * std::ldexp(1.0, -2 * k)).clamp(-30, 1.5).exp() * (k ? 2 : 4));
      }
      estimates.push_back(seen.add(stages[s].forward(at::cat(features, -1), vector), o.gains[s]));
    }
    return at::stack(estimates, 1);
  };
  return {o, weights, forward, /*staged=*/true};
}

}  // namespace condop::neural
