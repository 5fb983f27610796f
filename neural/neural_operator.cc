#include "neural/neural_operator.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/bmm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/gelu.h>
#include <fmt/format.h>

#include "neural/kernels/initial.h"
#include "neural/layers/fused.h"
#include "neural/layers/layers.h"

namespace condop::neural {
namespace {

using kernels::Architecture;
using std::int64_t;

constexpr bool kPlain = true;

struct Transform {
  at::Tensor project;
  at::Tensor expand;
};

Parameters Initial(const Architecture& architecture, std::uint64_t seed, c10::Device device) {
  Parameters parameters;
  for (const auto& [name, array] : kernels::InitialWeights(architecture, seed))
    parameters[name] = ToTensor(array).to(device).clone().requires_grad_();
  return parameters;
}

// sum_m <T_m f, phi_m> phi_m over one group of axes, for f as [grid..., batch, width].
at::Tensor Integral(const at::Tensor& f, const kernels::AxisGroup& group,
                    const std::vector<Transform>& transforms, const at::Tensor& mix) {
  const auto outer = [&](int axis) {
    return io::ElementCount({f.sizes().data(), static_cast<std::size_t>(axis)});
  };
  const auto along = [&](int axis, const at::Tensor& matrix, const at::Tensor& g) {
    return at::bmm(matrix.expand({outer(axis), -1, -1}),
                   g.reshape({outer(axis), matrix.size(1), -1}));
  };
  at::Tensor g = f;
  for (int a = group.last - 1; a >= group.first; --a) g = along(a, transforms[a].project, g);

  const int64_t width = f.size(-1);
  const int64_t parts = mix.size(1) / width;
  g = g.view({outer(group.first) * parts, group.modes, -1, width});
  if (parts == 2) g = at::cat({g, at::cat({-g.slice(0, 1), g.slice(0, 0, 1)})}, -1);
  g = at::bmm(g.transpose(0, 1).reshape({group.modes, -1, parts * width}), mix);
  g = g.view({group.modes, outer(group.first) * parts, -1}).transpose(0, 1).contiguous();

  for (int a = group.first; a < group.last; ++a) g = along(a, transforms[a].expand, g);
  return g.view(f.sizes());
}

}  // namespace

struct NeuralOperator::Constants {
  Constants(const Architecture& architecture, std::vector<int64_t> grid,
            const at::TensorOptions& options)
      : geometry(architecture, std::move(grid)) {
    for (const auto& t : geometry.transforms) {
      transforms.push_back({ToTensor({{t.coefficients, t.values}, t.project}).to(options),
                            ToTensor({{t.values, t.coefficients}, t.expand}).to(options)});
    }
    std::vector<int64_t> shape = geometry.grid;
    shape.insert(shape.end(), {1, std::ssize(geometry.grid)});
    coordinates = ToTensor({shape, geometry.coordinates}).to(options);
  }

  // Adds the margins, or with a sign of -1 removes them.
  [[nodiscard]] at::Tensor Pad(const at::Tensor& f, int sign) const {
    std::vector<int64_t> amounts(4, 0);
    for (auto margin = geometry.margins.rbegin(); margin != geometry.margins.rend(); ++margin)
      amounts.insert(amounts.end(), 2, sign * *margin);
    return geometry.padded == geometry.grid ? f : at::constant_pad_nd(f, amounts);
  }

  kernels::Geometry geometry;
  std::vector<Transform> transforms;
  at::Tensor coordinates;
};

NeuralOperator::NeuralOperator(const Architecture& architecture, std::uint64_t seed,
                               Compute compute, const kernels::Simd& simd)
    : compute_(compute),
      passes_(architecture, simd),
      parameters_(Initial(architecture, seed, compute.device)) {}

at::Tensor NeuralOperator::Forward(const at::Tensor& input) const {
  if (compute_.bfloat16) return Plain(input.to(at::kBFloat16)).to(input.scalar_type());
  if (!compute_.device.is_cpu() || !input.is_cpu() || input.scalar_type() != at::kFloat)
    return Plain(input);
  return FusedForward(passes_, parameters_, input);
}

at::Tensor NeuralOperator::Plain(const at::Tensor& input) const {
  const Architecture& a = architecture();
  const std::vector<int64_t> grid = kernels::GridOf(a, input.sizes().vec());
  std::shared_ptr<const Constants> constants = constants_;
  if (!constants || constants->geometry.grid != grid ||
      constants->coordinates.dtype() != input.dtype()) {
    constants_ = constants = std::make_shared<Constants>(a, grid, input.options());
  }
  Parameters weights;
  for (const auto& [name, tensor] : parameters_) weights[name] = tensor.to(input.scalar_type());

  // With the batch beside the channels, the transforms are few, wide matrix products.
  at::Tensor f = Append(input.movedim(0, -2), constants->coordinates);
  f = constants->Pad(Mlp(weights, "lifting", f, kPlain), 1);
  const std::vector<kernels::AxisGroup> groups = kernels::AxisGroups(a);
  for (int layer = 0; layer < a.layers; ++layer) {
    const std::string name = fmt::format("layer{}", layer);
    at::Tensor u = Affine(weights, name, f, kPlain);
    for (std::size_t g = 0; g < groups.size(); ++g) {
      u = u + Integral(f, groups[g], constants->transforms,
                       weights.at(fmt::format("{}.mix{}", name, g)));
    }
    const auto activate = [&](const at::Tensor& z) {
      return a.fno() && layer + 1 == a.layers ? z : at::gelu(z);
    };
    if (a.fno())
      u = Mlp(weights, name + ".perceptron", activate(u), kPlain)
              .addcmul(f, weights.at(name + ".gate"));
    f = a.residual ? f + activate(u) : activate(u);
  }
  f = constants->Pad(f, -1);
  return Mlp(weights, "projection", a.fno() ? f : Append(f, constants->coordinates), kPlain)
      .movedim(-2, 0);
}

}  // namespace condop::neural
