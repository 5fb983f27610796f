#include "neural/kernels/architecture.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "io/arrays/safetensors.h"

namespace condop::kernels {

Architecture Fno(std::vector<int> modes, int in_channels, int out_channels, int width, int layers) {
  return {.family = Family::kFno,
          .in_channels = in_channels,
          .out_channels = out_channels,
          .width = width,
          .layers = layers,
          .lifting_hidden = 2 * width,
          .projection_hidden = 2 * width,
          // Halves round to even, as they do in Python.
          .layer_hidden = std::max(1, static_cast<int>(std::lrint(width / 2.0))),
          .basis = Basis::kFourier,
          .modes = std::move(modes)};
}

void Validate(const Architecture& architecture) {
  RequireWithin("in_channels", architecture.in_channels, 1, 4096);
  RequireWithin("out_channels", architecture.out_channels, 1, 4096);
  RequireWithin("width", architecture.width, 1, 4096);
  RequireWithin("layers", architecture.layers, 1, 256);
  RequireWithin("lifting_hidden", architecture.lifting_hidden, 0, 16384);
  RequireWithin("projection_hidden", architecture.projection_hidden, 0, 16384);
  RequireWithin("the length of modes", std::ssize(architecture.modes), 1, 3);
  for (const int modes : architecture.modes) RequireWithin("an entry of modes", modes, 1, 1024);
  RequireWithin("layer_hidden", architecture.layer_hidden, architecture.fno() ? 1 : 0,
                architecture.fno() ? 16384 : 0);
  Require(!architecture.fno() || (architecture.basis == Basis::kFourier &&
                                  architecture.mixing == Mixing::kJoint && !architecture.residual),
          "an FNO has the fourier basis, joint mixing and no residual");
  Require(architecture.padding.empty() || architecture.padding.size() == architecture.modes.size(),
          "padding must be empty, or have an entry for each axis");
  for (const double share : architecture.padding) {
    Require(share >= 0 && share <= 1, "padding is {}, but must be from 0 to 1", share);
  }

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
    groups.back().modes *= architecture.StoredModes(a);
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
  const auto mlp = [&](const std::string& name, std::int64_t in, std::int64_t hidden,
                       std::int64_t out) {
    if (hidden > 0) affine(name + ".hidden", in, hidden);
    affine(name, hidden > 0 ? hidden : in, out);
  };

  mlp("lifting", architecture.in_channels + axes, architecture.lifting_hidden, width);
  const std::vector<AxisGroup> groups = AxisGroups(architecture);
  for (int layer = 0; layer < architecture.layers; ++layer) {
    affine(fmt::format("layer{}", layer), width, width);
    for (std::size_t g = 0; g < groups.size(); ++g) {
      shapes.push_back({fmt::format("layer{}.mix{}", layer, g),
                        {groups[g].modes, architecture.parts() * width, width}});
    }
    if (architecture.fno()) {
      mlp(fmt::format("layer{}.perceptron", layer), width, architecture.layer_hidden, width);
      shapes.push_back({fmt::format("layer{}.gate", layer), {width}});
    }
  }
  mlp("projection", architecture.fno() ? width : width + axes, architecture.projection_hidden,
      architecture.out_channels);
  return shapes;
}

std::int64_t CountParameters(const Architecture& architecture) {
  std::int64_t total = 0;
  for (const auto& [name, shape] : WeightShapes(architecture)) {
    total += io::ElementCount(shape) / (shape.size() == 3 ? architecture.parts() : 1);
  }
  return total;
}

}  // namespace condop::kernels
