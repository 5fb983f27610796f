// The kernels of neural/kernels/ as one function that autograd can differentiate, once.
#pragma once

#include "neural/kernels/pass.h"
#include "neural/parameters.h"

namespace condop::neural {

// For float32 tensors on the CPU.
[[nodiscard]] at::Tensor FusedForward(const kernels::PassPool& passes, const Parameters& parameters,
                                      const at::Tensor& input);

}  // namespace condop::neural
