#include "neural/decades.h"

#include <ATen/ops/logspace.h>

#include <algorithm>

#include "base/error.h"

namespace condop::neural {

void SpreadOverDecades(const Parameters& parameters, double decades) {
  constexpr double kBias = 1.5;
  // A weight times the input must stay within float32.
  Require(decades >= 1 && decades <= 36, "decades is {}, but must be 0 or from 1 to 36", decades);
  const auto bias = std::ranges::find_if(
      parameters, [](const auto& named) { return named.first.ends_with("lifting.hidden.bias"); });
  Require(bias != parameters.end(), "decades needs lifting_hidden or pointwise_hidden above 0");
  const std::string layer = bias->first.substr(0, bias->first.rfind('.'));
  const std::int64_t units = bias->second.size(0) - bias->second.size(0) / 8;
  const at::Tensor weights = parameters.at(layer + ".weight").detach().narrow(1, 0, units);
  weights.zero_()[0].copy_(at::logspace(0.5, decades, units, 10, at::kDouble).neg());
  bias->second.detach().narrow(0, 0, units).fill_(kBias);
}

}  // namespace condop::neural
