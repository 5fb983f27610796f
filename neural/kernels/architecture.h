// The neural operator Q o L_L o ... o L_1 o R of Definition 3.4, on the unit cube:
//
//   R(f)(x) = R(x, f(x))                                           Definition 3.1
//   L(f)(x) = gelu(W f(x) + b + sum_m <T_m f, phi_m> phi_m(x))     Definition 3.2
//   Q(f)(x) = Q(x, f(x))                                           Definition 3.3
//
// R and Q are perceptrons. This header names the weights; LibTorch and the kernels share it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/json.h"
#include "neural/kernels/basis.h"

namespace condop::kernels {

enum class Mixing : std::uint8_t {
  kJoint,       // One T_m for each product of the axes' basis functions.
  kFactorised,  // A sum over axes, each transformed alone with the others held fixed.
};

NLOHMANN_JSON_SERIALIZE_ENUM(Basis, {{Basis::kCosine, "cosine"}, {Basis::kFourier, "fourier"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Mixing,
                             {{Mixing::kJoint, "joint"}, {Mixing::kFactorised, "factorised"}})

struct Architecture {
  int in_channels = 1;  // Without the coordinates, which the operator adds itself.
  int out_channels = 1;
  int width = 32;
  int layers = 4;
  int lifting_hidden = 0;      // The size of R's hidden layer; 0 makes R affine.
  int projection_hidden = 32;  // Likewise for Q.
  Basis basis = Basis::kCosine;
  std::vector<int> modes = {12, 12};  // Basis functions on each of one to three axes.
  Mixing mixing = Mixing::kJoint;
  bool residual = false;  // Layers compute f + L(f).

  CONDOP_SETTINGS(Architecture, in_channels, out_channels, width, layers, lifting_hidden,
                  projection_hidden, basis, modes, mixing, residual)
};

// Axes [first, last), which a layer transforms and mixes together.
struct AxisGroup {
  int first = 0;
  int last = 0;
  std::int64_t modes = 1;
};

struct WeightShape {
  std::string name;
  std::vector<std::int64_t> shape;
};

// Refuses sizes outside the limits, naming the field.
void Validate(const Architecture& architecture);

[[nodiscard]] std::vector<AxisGroup> AxisGroups(const Architecture& architecture);

// Affine maps are NAME.weight [in, out] and NAME.bias [out], with the coordinates last among
// the inputs of R and Q. T is layerL.mixG [modes of group G in C order, in, out].
[[nodiscard]] std::vector<WeightShape> WeightShapes(const Architecture& architecture);

}  // namespace condop::kernels
