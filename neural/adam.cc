#include "neural/adam.h"

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>
#include <c10/core/GradMode.h>
#include <fmt/format.h>

#include <cmath>

namespace condop::neural {

void RequireFinite(double value, std::string_view what, std::int64_t step) {
  if (std::isfinite(value)) return;
  throw std::runtime_error(fmt::format(
      "the {} is {} at step {}; check the data, or lower learning_rate", what, value, step));
}

Adam::Adam(Parameters parameters, const TrainOptions& options)
    : options_(options),
      parameters_(std::move(parameters)),
      means_(ZerosLike(parameters_)),
      squares_(ZerosLike(parameters_)) {}

void Adam::Step(const at::Tensor& loss, std::int64_t step, double learning_rate) const {
  RequireFinite(loss.item<double>(), "training loss", step);
  for (const auto& [name, tensor] : parameters_) tensor.mutable_grad().reset();
  loss.backward();

  const c10::NoGradGuard no_gradients;
  std::vector<at::Tensor> weights, gradients, means, squares, sums;
  for (const auto& [name, tensor] : parameters_) {
    if (!tensor.grad().defined()) continue;
    weights.push_back(tensor);
    gradients.push_back(tensor.grad());
    means.push_back(means_.at(name));
    squares.push_back(squares_.at(name));
    const at::Tensor flat = tensor.grad().flatten();
    sums.push_back(flat.dot(flat));
  }
  const double norm = std::sqrt(at::stack(sums).sum().item<double>());
  RequireFinite(norm, "gradient's norm", step);

  const auto scalar = [&](double value) {
    return at::full({}, value, weights.front().options().dtype(at::kFloat));
  };
  // The pass divides the gradients by this on its way.
  std::optional<at::Tensor> excess;
  if (options_.max_gradient_norm > 0 && norm > options_.max_gradient_norm)
    excess = scalar(norm / options_.max_gradient_norm);
  const std::vector<at::Tensor> counts(weights.size(), scalar(static_cast<double>(step + 1)));
  const auto update = options_.optimizer == Optimizer::kAdam ? at::_ops::_fused_adam_::call
                                                             : at::_ops::_fused_adamw_::call;
  update(weights, gradients, means, squares, {}, counts, learning_rate, /*beta1=*/0.9,
         /*beta2=*/0.999, options_.weight_decay, /*eps=*/1e-8,
         /*amsgrad=*/false, /*maximize=*/false, excess, {});
}

}  // namespace condop::neural
