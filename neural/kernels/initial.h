// A fixed-basis operator's first weights.
#pragma once

#include <cstdint>

#include "io/arrays/safetensors.h"
#include "neural/kernels/architecture.h"

namespace condop::kernels {

// As PyTorch initialises affine maps, and as neuraloperator does an FNO's own weights.
[[nodiscard]] io::FloatArrays InitialWeights(const Architecture& architecture, std::uint64_t seed);

}  // namespace condop::kernels
