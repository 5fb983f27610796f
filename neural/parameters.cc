#include "neural/parameters.h"

#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros_like.h>

#include "base/error.h"

namespace condop::neural {

io::FloatArray ToArray(const at::Tensor& tensor) {
  const at::Tensor dense = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
  const float* data = dense.const_data_ptr<float>();
  return {.shape = dense.sizes().vec(), .values = {data, data + dense.numel()}};
}

at::Tensor ToTensor(const io::FloatArray& array) {
  return at::tensor(at::ArrayRef<float>(array.values)).view(array.shape);
}

Parameters ZerosLike(const Parameters& parameters) {
  Parameters zeros;
  for (const auto& [name, tensor] : parameters) zeros[name] = at::zeros_like(tensor);
  return zeros;
}

io::FloatArrays Export(const Parameters& parameters, const std::string& prefix) {
  io::FloatArrays arrays;
  for (const auto& [name, tensor] : parameters) arrays[prefix + name] = ToArray(tensor);
  return arrays;
}

void Import(const io::FloatArrays& arrays, const Parameters& parameters,
            const std::string& prefix) {
  for (const auto& [name, tensor] : parameters) {
    const auto found = arrays.find(prefix + name);
    Require(found != arrays.end() && found->second.shape == tensor.sizes().vec(),
            "the tensor {}{} is missing or has the wrong shape", prefix, name);
    tensor.detach().copy_(ToTensor(found->second));
  }
}

}  // namespace condop::neural
