#include "neural/training/optimizer.h"

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>
#include <c10/core/GradMode.h>
#include <fmt/format.h>

#include <cmath>

#include "neural/ranks.h"

namespace condop::neural {
namespace {

bool IsMatrix(const at::Tensor& weight) {
  return weight.dim() >= 2 && std::min(weight.size(-1), weight.size(-2)) >= 8;
}

// Each matrix in the last two axes takes a step as large, in root mean square, as AdamW's usual.
void MuonStep(const at::Tensor& weight, const at::Tensor& gradient, const at::Tensor& momentum,
              double learning_rate, double weight_decay) {
  constexpr double kMomentum = 0.95;
  momentum.lerp_(gradient, 1 - kMomentum);
  at::Tensor x = gradient.lerp(momentum, kMomentum).view({-1, weight.size(-2), weight.size(-1)});
  const bool tall = x.size(1) > x.size(2);
  if (tall) x = x.mT();
  x = x.div(x.square().sum({1, 2}, /*keepdim=*/true).sqrt().add(1e-12));
  // Newton-Schulz steps, with the authors' coefficients.
  for (int i = 0; i < 5; ++i) {
    const at::Tensor gram = x.bmm(x.mT());
    x = x.baddbmm(gram.baddbmm(gram, gram, -4.775, 2.0315), x, 3.4445);
  }
  weight.mul_(1 - learning_rate * weight_decay)
      .add_((tall ? x.mT() : x).reshape(weight.sizes()),
            -0.2 * learning_rate * std::sqrt(x.size(2)));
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
  const double mean_loss = MeanOverRanks(loss.item<double>());
  RequireFinite(mean_loss, "training loss", step);
  if (Ranks() > 1) AverageGradients(parameters_);
  std::vector<at::Tensor> weights, gradients, means, squares, sums;
  std::vector<std::string> matrices;
  for (const auto& [name, tensor] : parameters_) {
    if (!tensor.grad().defined()) continue;
    const at::Tensor flat = tensor.grad().flatten();
    sums.push_back(flat.dot(flat));
    if (options_.optimizer == Optimizer::kMuon && IsMatrix(tensor)) {
      matrices.push_back(name);
      continue;
    }
    weights.push_back(tensor);
    gradients.push_back(tensor.grad());
    means.push_back(means_.at(name));
    squares.push_back(squares_.at(name));
  }
  const double norm = std::sqrt(at::stack(sums).sum().item<double>());
  RequireFinite(norm, "gradient's norm", step);

  const auto scalar = [&](double value) {
    return at::full({}, value, sums.front().options().dtype(at::kFloat));
  };
  // The pass divides the gradients by this on its way.
  std::optional<at::Tensor> excess;
  if (options_.max_gradient_norm > 0 && norm > options_.max_gradient_norm)
    excess = scalar(norm / options_.max_gradient_norm);
  for (const std::string& name : matrices) {
    const at::Tensor& weight = parameters_.at(name);
    MuonStep(weight, excess ? weight.grad().div(*excess) : weight.grad(), means_.at(name),
             learning_rate, options_.weight_decay);
  }
  if (weights.empty()) return mean_loss;
  const std::vector<at::Tensor> counts(weights.size(), scalar(static_cast<double>(step + 1)));
  const auto update = options_.optimizer == Optimizer::kAdam ? at::_ops::_fused_adam_::call
                                                             : at::_ops::_fused_adamw_::call;
  update(weights, gradients, means, squares, {}, counts, learning_rate, /*beta1=*/0.9,
         /*beta2=*/0.999, options_.weight_decay, /*eps=*/1e-8,
         /*amsgrad=*/false, /*maximize=*/false, excess, {});
  return mean_loss;
}

}  // namespace condop::neural
