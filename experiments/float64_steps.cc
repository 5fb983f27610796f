// For ranks_test: trains an operator for ten steps in float64, and prints its weights.
// Usage: float64_steps BATCH OPTIMIZER FOLDER

#include <ATen/ops/arange.h>
#include <fmt/format.h>

#include <string>

#include "neural/neural_operator.h"
#include "neural/ranks.h"
#include "neural/trainer.h"

int main(int, char** argv) {
  using namespace condop;
  return neural::RunOnRanks([&] {
    const neural::NeuralOperator model(
        {.width = 8, .layers = 2, .projection_hidden = 8, .modes = {4}}, 1);
    for (const auto& [name, tensor] : model.parameters())
      tensor.set_data(tensor.detach().to(at::kDouble));
    const std::int64_t batch = std::stol(argv[1]) * neural::Ranks();
    const auto loss = [&](std::int64_t step) {
      const auto [begin, end] = neural::OwnShare(batch);
      const at::Tensor f =
          at::arange((step * batch + begin) * 16, (step * batch + end) * 16, at::kDouble)
              .square()
              .sin()
              .view({-1, 16, 1});
      return model.Plain(f).sub(f.mean(1, true)).square().mean();
    };
    // Each validation is the best so far, which leaves the weights of the last step.
    double validation = 0;
    neural::Train(model.parameters(), {loss, [&] { return --validation; }},
                  {.steps = 10,
                   .optimizer = io::Json(argv[2]),
                   .learning_rate = 0.01,
                   .max_gradient_norm = 0.05},
                  argv[3]);
    io::Json weights;
    for (const auto& [name, tensor] : model.parameters()) {
      for (const double weight : std::span(tensor.const_data_ptr<double>(), tensor.numel()))
        weights.push_back(weight);
    }
    if (neural::Rank() == neural::Ranks() - 1) fmt::print("{}\n", io::DumpJson(weights));
    return 0;
  });
}
