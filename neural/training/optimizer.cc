#include "neural/training/optimizer.h"

#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/_foreach_mul.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>
#include <c10/core/GradMode.h>
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "neural/ranks.h"

namespace condop::neural {
namespace {

bool IsMatrix(const at::Tensor& weight) {
  return weight.dim() >= 2 && std::min(weight.size(-1), weight.size(-2)) >= 8;
}

// Stacks of matrices of one shape, each as [matrices, rows, columns]. They step together, since a
// GPU takes longer to start a small product than to do it.
struct Matrices {
  std::vector<at::Tensor> weights;
  std::vector<at::Tensor> gradients;
  std::vector<at::Tensor> momenta;
};

// Each matrix takes a step as large, in root mean square, as AdamW's usual.
void MuonStep(const Matrices& matrices, double gradient_scale, double learning_rate,
              double weight_decay) {
  constexpr double kMomentum = 0.95;
  std::vector<std::int64_t> counts;
  for (const at::Tensor& weight : matrices.weights) counts.push_back(weight.size(0));
  at::Tensor x = at::cat(matrices.gradients);
  if (gradient_scale != 1) x.mul_(gradient_scale);
  const std::vector<at::Tensor> gradients = x.split_with_sizes(counts);
  at::_foreach_lerp_(matrices.momenta, gradients, 1 - kMomentum);
  at::_foreach_lerp_(gradients, matrices.momenta, kMomentum);
  const bool tall = x.size(1) > x.size(2);
  if (tall) x = x.mT();
  x = x.div(x.square().sum({1, 2}, /*keepdim=*/true).sqrt().add(1e-12));
  // Newton-Schulz steps, with the authors' coefficients.
  for (int i = 0; i < 5; ++i) {
    const at::Tensor gram = x.bmm(x.mT());
    x = x.baddbmm(gram.baddbmm(gram, gram, -4.775, 2.0315), x, 3.4445);
  }
  at::_foreach_mul_(matrices.weights, 1 - learning_rate * weight_decay);
  at::_foreach_add_(matrices.weights, (tall ? x.mT() : x).contiguous().split_with_sizes(counts),
                    -0.2 * learning_rate * std::sqrt(x.size(2)));
}

at::Tensor Norm(const std::vector<at::Tensor>& gradients) {
  if (!gradients.front().is_cpu()) return at::stack(at::_foreach_norm(gradients)).norm();
  // On the CPU a dot product is the faster.
  std::vector<at::Tensor> sums;
  for (const at::Tensor& gradient : gradients)
    sums.push_back(gradient.flatten().dot(gradient.flatten()));
  return at::stack(sums).sum().sqrt();
}

// As one message.
void AverageGradients(const Parameters& parameters) {
  std::vector<at::Tensor> gradients;
  for (const auto& [name, tensor] : parameters) {
    if (tensor.grad().defined()) gradients.push_back(tensor.grad().flatten());
  }
  const at::Tensor all = at::cat(gradients).cpu();
  const auto size = static_cast<std::size_t>(all.numel());
  all.scalar_type() == at::kDouble ? SumOverRanks({all.data_ptr<double>(), size})
                                   : SumOverRanks({all.data_ptr<float>(), size});
  all.div_(Ranks());
  std::int64_t first = 0;
  for (const auto& [name, tensor] : parameters) {
    if (!tensor.grad().defined()) continue;
    tensor.grad().copy_(all.narrow(0, first, tensor.numel()).view(tensor.sizes()));
    first += tensor.numel();
  }
}

}  // namespace

void RequireFinite(double value, std::string_view what, std::int64_t step) {
  if (std::isfinite(value)) return;
  throw std::runtime_error(fmt::format(
      "the {} is {} at step {}; check the data, or lower learning_rate", what, value, step));
}

GradientOptimizer::GradientOptimizer(Parameters parameters, const TrainOptions& options)
    : options_(options),
      parameters_(std::move(parameters)),
      means_(ZerosLike(parameters_)),
      squares_(ZerosLike(parameters_)) {}

double GradientOptimizer::Step(const at::Tensor& loss, std::int64_t step,
                               double learning_rate) const {
  for (const auto& [name, tensor] : parameters_) tensor.mutable_grad().reset();
  loss.backward();

  const c10::NoGradGuard no_gradients;
  if (Ranks() > 1) AverageGradients(parameters_);
  std::vector<at::Tensor> weights, gradients, means, squares, all;
  std::map<std::pair<std::int64_t, std::int64_t>, Matrices> shapes;
  for (const auto& [name, tensor] : parameters_) {
    if (!tensor.grad().defined()) continue;
    all.push_back(tensor.grad());
    if (options_.optimizer == Optimizer::kMuon && IsMatrix(tensor)) {
      const std::vector<std::int64_t> shape = {-1, tensor.size(-2), tensor.size(-1)};
      Matrices& matrices = shapes[{shape[1], shape[2]}];
      matrices.weights.push_back(tensor.detach().view(shape));
      matrices.gradients.push_back(tensor.grad().view(shape));
      matrices.momenta.push_back(means_.at(name).view(shape));
      continue;
    }
    weights.push_back(tensor);
    gradients.push_back(tensor.grad());
    means.push_back(means_.at(name));
    squares.push_back(squares_.at(name));
  }
  // The step's only wait for a GPU.
  const at::Tensor checks = at::stack({loss.detach().reshape({}), Norm(all)}).cpu();
  const double mean_loss = MeanOverRanks(checks[0].item<double>());
  RequireFinite(mean_loss, "training loss", step);
  const auto norm = checks[1].item<double>();
  RequireFinite(norm, "gradient's norm", step);

  const auto scalar = [&](double value) {
    return at::full({}, value, all.front().options().dtype(at::kFloat));
  };
  const bool clipped = options_.max_gradient_norm > 0 && norm > options_.max_gradient_norm;
  for (const auto& [shape, matrices] : shapes) {
    MuonStep(matrices, clipped ? options_.max_gradient_norm / norm : 1, learning_rate,
             options_.weight_decay);
  }
  if (weights.empty()) return mean_loss;
  // The pass divides the gradients by this on its way.
  std::optional<at::Tensor> excess;
  if (clipped) excess = scalar(norm / options_.max_gradient_norm);
  const std::vector<at::Tensor> counts(weights.size(), scalar(static_cast<double>(step + 1)));
  const auto update = options_.optimizer == Optimizer::kAdam ? at::_ops::_fused_adam_::call
                                                             : at::_ops::_fused_adamw_::call;
  update(weights, gradients, means, squares, {}, counts, learning_rate, /*beta1=*/0.9,
         /*beta2=*/0.999, options_.weight_decay, /*eps=*/1e-8,
         /*amsgrad=*/false, /*maximize=*/false, excess, {});
  return mean_loss;
}

}  // namespace condop::neural
