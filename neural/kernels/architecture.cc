#include "neural/kernels/architecture.h"

#include "base/error.h"

namespace condop::kernels {

void Validate(const Architecture& architecture) {
  const auto within = [](std::string_view name, std::int64_t value, int lowest, int highest) {
    Require(value >= lowest && value <= highest, "{} is {}, but must be from {} to {}", name, value,
            lowest, highest);
  };
  within("in_channels", architecture.in_channels, 1, 4096);
  within("out_channels", architecture.out_channels, 1, 4096);
  within("width", architecture.width, 1, 4096);
  within("layers", architecture.layers, 1, 256);
  within("lifting_hidden", architecture.lifting_hidden, 0, 16384);
  within("projection_hidden", architecture.projection_hidden, 0, 16384);
  within("the length of modes", std::ssize(architecture.modes), 1, 3);
  for (const int modes : architecture.modes) within("an entry of modes", modes, 1, 1024);

  double weights = 0;
  for (const AxisGroup& group : AxisGroups(architecture)) {
    weights += static_cast<double>(group.modes) * architecture.layers * architecture.width *
               architecture.width;
  }
  Require(weights <= 1e9, "the architecture has {:.2g} weights; the limit is 1e9", weights);
}

std::vector<AxisGroup> AxisGroups(const Architecture& architecture) {
  std::vector<AxisGroup> groups;
  for (int a = 0; a < std::ssize(architecture.modes); ++a) {
    if (a == 0 || architecture.mixing == Mixing::kFactorised) groups.push_back({.first = a});
    groups.back().last = a + 1;
    groups.back().modes *= architecture.modes[a];
  }
  return groups;
}

std::vector<WeightShape> WeightShapes(const Architecture& architecture) {
  Validate(architecture);
  const std::int64_t width = architecture.width;
  const std::int64_t axes = std::ssize(architecture.modes);
  std::vector<WeightShape> shapes;
  const auto affine = [&](const std::string& name, std::int64_t in, std::int64_t out) {
    shapes.push_back({name + ".weight", {in, out}});
    shapes.push_back({name + ".bias", {out}});
  };
  const auto perceptron = [&](const std::string& name, std::int64_t in, std::int64_t hidden,
                              std::int64_t out) {
    if (hidden > 0) affine(name + ".hidden", in, hidden);
    affine(name, hidden > 0 ? hidden : in, out);
  };

  perceptron("lifting", architecture.in_channels + axes, architecture.lifting_hidden, width);
  const std::vector<AxisGroup> groups = AxisGroups(architecture);
  for (int layer = 0; layer < architecture.layers; ++layer) {
    affine(fmt::format("layer{}", layer), width, width);
    for (std::size_t g = 0; g < groups.size(); ++g) {
      shapes.push_back({fmt::format("layer{}.mix{}", layer, g), {groups[g].modes, width, width}});
    }
  }
  perceptron("projection", width + axes, architecture.projection_hidden, architecture.out_channels);
  return shapes;
}

}  // namespace condop::kernels
