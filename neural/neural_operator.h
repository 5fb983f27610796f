// The neural operator of Definitions 3.1 to 3.4 and the FNO, differentiable through LibTorch.
// neural/kernels/architecture.h states the formulas and names the weights.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "neural/compute.h"
#include "neural/kernels/pass.h"
#include "neural/parameters.h"

namespace condop::neural {

class NeuralOperator {
 public:
  NeuralOperator(const kernels::Architecture& architecture, std::uint64_t seed,
                 Compute compute = {}, const kernels::Simd& simd = kernels::BestSimd());

  // Maps [batch, grid..., in_channels] to [batch, grid..., out_channels], on any grid. The input
  // is on the model's device. In float32 on the CPU this runs the fused kernels, and else Plain.
  [[nodiscard]] at::Tensor Forward(const at::Tensor& input) const;

  // The same function in LibTorch's own operations, in the precision of the input.
  [[nodiscard]] at::Tensor Plain(const at::Tensor& input) const;

  [[nodiscard]] const kernels::Architecture& architecture() const { return passes_.architecture(); }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }

 private:
  struct Constants;

  Compute compute_;
  kernels::PassPool passes_;
  Parameters parameters_;
  // Those of the last grid that Plain saw, so that a GPU is not sent them at every step.
  mutable std::atomic<std::shared_ptr<const Constants>> constants_;
};

}  // namespace condop::neural
