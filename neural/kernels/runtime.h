// Applies a trained neural operator (see architecture.h) without LibTorch, at any resolution.
#pragma once

#include "io/safetensors.h"
#include "neural/kernels/architecture.h"
#include "neural/kernels/simd.h"

namespace condop::kernels {

// Maps [batch, grid..., in_channels] to [batch, grid..., out_channels], in O(points) memory for
// each thread. The result does not depend on the number of threads.
[[nodiscard]] io::FloatArray Apply(const Architecture& architecture, const io::FloatArrays& weights,
                                   const io::FloatArray& input, const Simd& simd = BestSimd());

}  // namespace condop::kernels
