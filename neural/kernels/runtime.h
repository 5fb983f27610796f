// Applies a trained operator (see architecture.h) without LibTorch, at any resolution.
#pragma once

#include "io/arrays/safetensors.h"
#include "neural/kernels/architecture.h"
#include "neural/kernels/pass.h"
#include "neural/kernels/simd.h"

namespace condop::kernels {

// Keeps its buffers between calls, and is safe to share between threads.
class Runtime {
 public:
  Runtime(Architecture architecture, io::FloatArrays weights, const Simd& simd = BestSimd());

  // Maps [batch, grid..., in_channels] to [batch, grid..., out_channels]. Working memory does not
  // grow with the batch, and the result does not depend on the batch or the number of threads.
  [[nodiscard]] io::FloatArray Apply(const io::FloatArray& input) const;

 private:
  Architecture architecture_;
  io::FloatArrays weights_;
  PassPool passes_;
};

}  // namespace condop::kernels
