#include "neural/layers/layers.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include <cmath>
#include <numbers>

#include "base/error.h"
#include "neural/kernels/basis.h"
#include "neural/layers/fused.h"

namespace condop::neural {

using std::int64_t;

Initialiser::Initialiser(std::uint64_t seed, const Compute& compute)
    : random_{seed}, device_(compute.device) {}

void Initialiser::Uniform(const std::string& name, std::vector<int64_t> shape, double bound) {
  count_ += static_cast<double>(io::ElementCount(shape));
  Require(count_ <= 1e9, "the architecture has more than 1e9 weights, which is the limit");
  std::vector<float> values(io::ElementCount(shape));
  for (float& value : values) value = static_cast<float>(bound * random_.Uniform(-1, 1));
  parameters_[name] =
      ToTensor({std::move(shape), std::move(values)}).to(device_).clone().requires_grad_();
}

void Initialiser::Affine(const std::string& name, int64_t in, int64_t out, double gain) {
  Uniform(name + ".weight", {in, out}, gain / std::sqrt(in));
  Uniform(name + ".bias", {out}, gain / std::sqrt(in));
}

void Initialiser::Mlp(const std::string& name, int64_t in, int64_t hidden, int64_t out) {
  if (hidden > 0) Affine(name + ".hidden", in, hidden);
  Affine(name, hidden > 0 ? hidden : in, out);
}

void Initialiser::LayerNorm(const std::string& name, int64_t width) {
  Uniform(name + ".weight", {width}, 0);
  Uniform(name + ".bias", {width}, 0);
  parameters_.at(name + ".weight").detach().fill_(1);
}

at::Tensor Product(const at::Tensor& a, const at::Tensor& b) {
  if (!Fusable(a)) return a.matmul(b);
  std::vector<int64_t> shape = a.sizes().vec();
  shape.back() = b.size(-1);
  const auto stack = [](const at::Tensor& t) { return t.reshape({-1, t.size(-2), t.size(-1)}); };
  return FusedProduct(stack(a), stack(b), {}).view(shape);
}

at::Tensor Affine(const Parameters& weights, const std::string& name, const at::Tensor& f,
                  bool plain) {
  std::vector<int64_t> shape = f.sizes().vec();
  shape.back() = -1;
  const at::Tensor weight = weights.at(name + ".weight").to(f.scalar_type());
  const at::Tensor bias = weights.at(name + ".bias").to(f.scalar_type());
  return (plain || !Fusable(f)
              ? at::addmm(bias, f.reshape({-1, f.size(-1)}), weight)
              : FusedProduct(f.reshape({1, -1, f.size(-1)}), weight.unsqueeze(0), bias))
      .view(shape);
}

at::Tensor Mlp(const Parameters& weights, const std::string& name, const at::Tensor& f,
               bool plain) {
  if (!weights.contains(name + ".hidden.weight")) return Affine(weights, name, f, plain);
  const at::Tensor z = Affine(weights, name + ".hidden", f, plain);
  return Affine(weights, name, plain || !Fusable(z) ? at::gelu(z) : FusedGelu(z), plain);
}

at::Tensor LayerNorm(const Parameters& weights, const std::string& name, const at::Tensor& f) {
  return at::layer_norm(f, {f.size(-1)}, weights.at(name + ".weight").to(f.scalar_type()),
                        weights.at(name + ".bias").to(f.scalar_type()));
}

at::Tensor Attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                  const at::Tensor& weights, int heads) {
  const auto split = [&](const at::Tensor& t) {
    return t.unflatten(-1, {heads, -1}).transpose(1, 2);
  };
  // With the largest at 0, equal weights survive rounding to bf16 exactly.
  const at::Tensor bias = (weights / weights.amax(-1, true)).log().to(queries.scalar_type());
  if (Fusable(queries) && !weights.requires_grad())
    return FusedAttention(queries, keys, values, bias, heads);
  return at::scaled_dot_product_attention(split(queries), split(keys), split(values),
                                          bias.unsqueeze(1).unsqueeze(1))
      .transpose(1, 2)
      .flatten(2);
}

void CheckHeads(int heads, int width) {
  Require(heads >= 1 && width % heads == 0, "heads is {}, but must divide the width, {}", heads,
          width);
}

at::Tensor Append(const at::Tensor& f, const at::Tensor& more) {
  std::vector<int64_t> shape = f.sizes().vec();
  shape.back() = more.size(-1);
  return at::cat({f, more.to(f.scalar_type()).expand(shape)}, -1);
}

at::Tensor Sinusoids(const at::Tensor& points, int octaves) {
  std::vector<at::Tensor> features = {points};
  for (int k = 0; k < octaves; ++k) {
    const at::Tensor angle = points * std::ldexp(std::numbers::pi, k);
    features.insert(features.end(), {angle.cos(), angle.sin()});
  }
  return at::cat(features, -1);
}

at::Tensor Midpoints(const std::vector<int64_t>& grid, const at::Tensor& like) {
  return ToTensor({{io::ElementCount(grid), std::ssize(grid)}, kernels::Coordinates(grid, 0.5)})
      .to(like.options());
}

at::Tensor Rounded(const at::Tensor& f, const Compute& compute) {
  return compute.bfloat16 ? f.to(at::kBFloat16) : f;
}

}  // namespace condop::neural
