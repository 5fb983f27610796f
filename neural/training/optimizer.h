// Adam and AdamW, each as one fused pass over the weights, their gradients and the two moments.
// Muon (Jordan et al., 2024) replaces a matrix's step by U V^T, where U S V^T is its momentum.
#pragma once

#include <cstdint>

#include "neural/parameters.h"
#include "neural/train_options.h"

namespace condop::neural {

class GradientOptimizer {
 public:
  // Of the options, it uses the optimizer, the weight decay and the gradient's largest norm.
  GradientOptimizer(Parameters parameters, const TrainOptions& options);

  // Differentiates `loss` and makes the update that follows `step` earlier ones.
  // Throws std::runtime_error, and changes nothing, if the loss or the gradient is not finite.
  // The gradient, and the loss that it returns, are means over the ranks.
  double Step(const at::Tensor& loss, std::int64_t step, double learning_rate) const;

  [[nodiscard]] const Parameters& means() const { return means_; }
  [[nodiscard]] const Parameters& squares() const { return squares_; }

 private:
  TrainOptions options_;
  Parameters parameters_;
  Parameters means_;
  Parameters squares_;
};

void RequireFinite(double value, std::string_view what, std::int64_t step);

}  // namespace condop::neural
