// Any trainable operator, as the trainer and the experiments see it.
#pragma once

#include <functional>

#include "io/json.h"
#include "neural/parameters.h"

namespace condop::neural {

struct Model {
  io::Json architecture;  // With every default filled in.
  Parameters parameters;
  // Maps functions, [batch, grid..., channels], to functions. `vector` is [batch, size] for an
  // AugNO, holds the queries of a graph transformer, and is undefined for the others. Both are on
  // the model's device.
  std::function<at::Tensor(const at::Tensor& function, const at::Tensor& vector)> forward;
  // The output's axis 1 holds successive estimates, all to be trained. The last is the answer.
  bool staged = false;
};

}  // namespace condop::neural
