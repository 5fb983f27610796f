#include "neural/neural_operator.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/bmm.h>
#include <ATen/ops/gelu.h>
#include <c10/util/accumulate.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/error.h"
#include "base/random.h"

namespace condop::neural {
namespace {

using std::int64_t;

struct Transform {
  at::Tensor project;
  at::Tensor expand;
};

// Multiplies the middle axis of [outer, n, inner] by a matrix.
at::Tensor Along(const at::Tensor& matrix, const at::Tensor& f) {
  return at::bmm(matrix.expand({f.size(0), -1, -1}), f);
}

// sum_m <T_m f, phi_m> phi_m over one group of axes, for f as [grid..., batch, width].
at::Tensor Integral(const at::Tensor& f, const kernels::AxisGroup& group,
                    const std::vector<Transform>& transforms, const at::Tensor& mix) {
  std::vector<int64_t> shape = f.sizes().vec();
  const auto transform = [&](const at::Tensor& g, int axis, const at::Tensor& matrix) {
    const int64_t outer = c10::multiply_integers(shape.begin(), shape.begin() + axis);
    shape[axis] = matrix.size(0);
    return Along(matrix, g.reshape({outer, matrix.size(1), -1}));
  };
  at::Tensor g = f;
  for (int a = group.first; a < group.last; ++a) g = transform(g, a, transforms[a].project);

  const int64_t outer = c10::multiply_integers(shape.begin(), shape.begin() + group.first);
  g = g.view({outer, group.modes, -1}).transpose(0, 1).reshape({group.modes, -1, f.size(-1)});
  g = at::bmm(g, mix).view({group.modes, outer, -1}).transpose(0, 1).contiguous();

  for (int a = group.last - 1; a >= group.first; --a) g = transform(g, a, transforms[a].expand);
  return g.view(f.sizes());
}

// `f` is [points, batch, channels] and `x` is [points, axes].
at::Tensor Perceptron(const Parameters& parameters, const std::string& name, const at::Tensor& f,
                      const at::Tensor& x) {
  const bool deep = parameters.contains(name + ".hidden.weight");
  const std::string first = deep ? name + ".hidden" : name;
  const std::vector<at::Tensor> weight =
      parameters.at(first + ".weight").split_with_sizes({f.size(2), x.size(1)});
  const at::Tensor z =
      f.matmul(weight[0]) + at::addmm(parameters.at(first + ".bias"), x, weight[1]).unsqueeze(1);
  if (!deep) return z;
  return at::gelu(z).matmul(parameters.at(name + ".weight")) + parameters.at(name + ".bias");
}

}  // namespace

NeuralOperator::NeuralOperator(kernels::Architecture architecture, std::uint64_t seed)
    : architecture_(std::move(architecture)) {
  Random random{seed};
  double bound = 0;
  for (const auto& [name, shape] : kernels::WeightShapes(architecture_)) {
    // Uniform within 1 / sqrt(inputs). A bias follows its weight, and shares the bound.
    if (shape.size() > 1) bound = 1 / std::sqrt(shape[shape.size() - 2]);
    io::FloatArray array{shape, std::vector<float>(c10::multiply_integers(shape))};
    for (float& value : array.values) value = static_cast<float>(random.Uniform(-bound, bound));
    parameters_[name] = ToTensor(array).clone().requires_grad_();
  }
}

at::Tensor NeuralOperator::Forward(const at::Tensor& input) const {
  const int64_t axes = std::ssize(architecture_.modes);
  Require(input.dim() == axes + 2 && input.size(-1) == architecture_.in_channels,
          "the input has shape {}, but the operator takes [batch, {} axes, {}]",
          input.sizes().vec(), axes, architecture_.in_channels);
  const std::vector<int64_t> grid = input.sizes().slice(1, axes).vec();
  const int64_t batch = input.size(0);
  const int64_t width = architecture_.width;
  const int64_t points = c10::multiply_integers(grid);

  const auto constant = [&](std::vector<int64_t> shape, std::vector<float> values) {
    return ToTensor({std::move(shape), std::move(values)}).to(input.options());
  };
  const at::Tensor x = constant({points, axes}, kernels::Coordinates(grid));
  std::vector<Transform> transforms;
  for (int64_t a = 0; a < axes; ++a) {
    const int64_t modes = architecture_.modes[a];
    const auto axis = kernels::MakeAxisTransform(architecture_.basis, modes, grid[a]);
    transforms.push_back(
        {constant({modes, grid[a]}, axis.project), constant({grid[a], modes}, axis.expand)});
  }

  // With the batch beside the channels, the transforms are few, wide matrix products.
  std::vector<int64_t> shape = grid;
  shape.insert(shape.end(), {batch, width});
  at::Tensor f = input.reshape({batch, points, -1}).transpose(0, 1).contiguous();
  f = Perceptron(parameters_, "lifting", f, x).view(shape);

  const std::vector<kernels::AxisGroup> groups = kernels::AxisGroups(architecture_);
  for (int layer = 0; layer < architecture_.layers; ++layer) {
    const std::string name = fmt::format("layer{}", layer);
    at::Tensor z = at::addmm(parameters_.at(name + ".bias"), f.view({-1, width}),
                             parameters_.at(name + ".weight"))
                       .view(shape);
    for (std::size_t g = 0; g < groups.size(); ++g) {
      z = z + Integral(f, groups[g], transforms, parameters_.at(fmt::format("{}.mix{}", name, g)));
    }
    f = architecture_.residual ? f + at::gelu(z) : at::gelu(z);
  }

  shape = input.sizes().vec();
  shape.back() = architecture_.out_channels;
  f = Perceptron(parameters_, "projection", f.view({points, batch, width}), x);
  return f.transpose(0, 1).reshape(shape);
}

}  // namespace condop::neural
