// The neural operator of Definitions 3.1 to 3.4, differentiable through LibTorch.
// neural/kernels/architecture.h states the formulas and names the weights.
#pragma once

#include <cstdint>

#include "neural/kernels/architecture.h"
#include "neural/parameters.h"

namespace condop::neural {

class NeuralOperator {
 public:
  NeuralOperator(kernels::Architecture architecture, std::uint64_t seed);

  // Maps [batch, grid..., in_channels] to [batch, grid..., out_channels], on any midpoint grid.
  [[nodiscard]] at::Tensor Forward(const at::Tensor& input) const;

  [[nodiscard]] const kernels::Architecture& architecture() const { return architecture_; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }

 private:
  kernels::Architecture architecture_;
  Parameters parameters_;
};

}  // namespace condop::neural
