#include "neural/kernels/initial.h"

#include <cmath>

#include "base/random.h"

namespace condop::kernels {

io::FloatArrays InitialWeights(const Architecture& architecture, std::uint64_t seed) {
  Random random{seed};
  io::FloatArrays weights;
  double bound = 0;
  for (const auto& [name, shape] : WeightShapes(architecture)) {
    // A bias follows its weight, and shares the bound.
    if (shape.size() > 1) bound = 1 / std::sqrt(shape[shape.size() - 2]);
    const bool layer_bias = name.starts_with("layer") && name.substr(name.find('.')) == ".bias";
    const bool normal = architecture.fno() && (shape.size() == 3 || layer_bias);
    io::FloatArray array{shape, std::vector<float>(io::ElementCount(shape), 1)};
    if (!name.ends_with(".gate")) {
      for (float& value : array.values) {
        value = static_cast<float>(bound * (normal ? random.Normal() : random.Uniform(-1, 1)));
      }
    }
    weights[name] = std::move(array);
  }
  return weights;
}

}  // namespace condop::kernels
