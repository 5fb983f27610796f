// A model's trainable tensors, by the names that they have in files.
#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <string>

#include "io/arrays/safetensors.h"

namespace condop::neural {

using Parameters = std::map<std::string, at::Tensor>;

[[nodiscard]] io::FloatArray ToArray(const at::Tensor& tensor);
[[nodiscard]] at::Tensor ToTensor(const io::FloatArray& array);

[[nodiscard]] Parameters ZerosLike(const Parameters& parameters);

// Each name is stored after `prefix`.
[[nodiscard]] io::FloatArrays Export(const Parameters& parameters, const std::string& prefix = "");

// Copies into the existing tensors. Refuses a missing array or a wrong shape.
void Import(const io::FloatArrays& arrays, const Parameters& parameters,
            const std::string& prefix = "");

}  // namespace condop::neural
