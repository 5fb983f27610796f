// The kernels of neural/kernels/ as functions that autograd can differentiate, once.
#pragma once

#include "neural/kernels/pass.h"
#include "neural/parameters.h"

namespace condop::neural {

// For float32 tensors on the CPU.
[[nodiscard]] at::Tensor FusedForward(const kernels::PassPool& passes, const Parameters& parameters,
                                      const at::Tensor& input);

// Whether the kernels below apply: to float32 on the CPU.
[[nodiscard]] bool Fusable(const at::Tensor& tensor);

// bias + a b, for [batch, rows, depth] and [batch, depth, columns]. The bias may be undefined.
// LibTorch's own product costs more for small shapes, and leaves AMD's AVX-512 unused.
[[nodiscard]] at::Tensor FusedProduct(const at::Tensor& a, const at::Tensor& b,
                                      const at::Tensor& bias);

[[nodiscard]] at::Tensor FusedGelu(const at::Tensor& z);

// As Attend in layers.h, from the weights' logarithms, which get no gradient.
[[nodiscard]] at::Tensor FusedAttention(const at::Tensor& queries, const at::Tensor& keys,
                                        const at::Tensor& values, const at::Tensor& log_weights,
                                        int heads, const kernels::Simd& simd = kernels::BestSimd());

}  // namespace condop::neural
