// The neural operator Q o L_L o ... o L_1 o R of Definition 3.4, on the unit cube:
//
//   R(f)(x) = R(x, f(x))                                                Definition 3.1
//   L(f)(x) = gelu(u(x)),  u = W f + b + sum_m <T_m f, phi_m> phi_m     Definition 3.2
//   Q(f)(x) = Q(x, f(x))                                                Definition 3.3
//
// R and Q are MLPs. The FNO, as in the neuraloperator package, has complex phi_m and T_m,
// a Q that does not see x, and layers with an MLP P and a gate g of their own:
//
//   L(f) = gelu(P(gelu(u)) + g * f),   and in the last layer   L(f) = P(u) + g * f.
//
// This header names the weights. LibTorch and the kernels share it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/json.h"
#include "neural/kernels/basis.h"

namespace condop::kernels {

enum class Family : std::uint8_t { kNeuralOperator, kFno };

enum class Mixing : std::uint8_t {
  kJoint,       // One T_m for each product of the axes' basis functions.
  kFactorised,  // A sum over axes, each transformed alone with the others held fixed.
};

NLOHMANN_JSON_SERIALIZE_ENUM(Family,
                             {{Family::kNeuralOperator, "neural_operator"}, {Family::kFno, "fno"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Basis, {{Basis::kCosine, "cosine"}, {Basis::kFourier, "fourier"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Mixing,
                             {{Mixing::kJoint, "joint"}, {Mixing::kFactorised, "factorised"}})

struct Architecture {
  Family family = Family::kNeuralOperator;
  int in_channels = 1;  // Without the coordinates, which the operator adds itself.
  int out_channels = 1;
  int width = 32;
  int layers = 4;
  int lifting_hidden = 0;      // The size of R's hidden layer; 0 makes R affine.
  int projection_hidden = 32;  // Likewise for Q.
  int layer_hidden = 0;        // That of P, in an FNO.
  Basis basis = Basis::kCosine;
  // Basis functions on each of one to three axes. An FNO's last axis stores modes / 2 + 1.
  std::vector<int> modes = {12, 12};
  Mixing mixing = Mixing::kJoint;
  bool residual = false;  // Layers compute f + L(f).
  // The layers run on a grid with zeros at both ends, this share of each axis long. May be empty.
  std::vector<double> padding;

  CONDOP_SETTINGS(Architecture, family, in_channels, out_channels, width, layers, lifting_hidden,
                  projection_hidden, layer_hidden, basis, modes, mixing, residual, padding)

  [[nodiscard]] bool fno() const { return family == Family::kFno; }
  // Real numbers to a coefficient.
  [[nodiscard]] std::int64_t parts() const { return fno() ? 2 : 1; }
  [[nodiscard]] std::int64_t StoredModes(std::size_t axis) const {
    return fno() && axis + 1 == modes.size() ? modes[axis] / 2 + 1 : modes[axis];
  }
};

// neuraloperator's default FNO with these settings.
[[nodiscard]] Architecture Fno(std::vector<int> modes, int in_channels, int out_channels, int width,
                               int layers = 4);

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
// the inputs of R and Q. T is layerL.mixG [modes of group G in C order, parts * in, out], with the
// real part above the imaginary one. P is layerL.perceptron, and g is layerL.gate.
[[nodiscard]] std::vector<WeightShape> WeightShapes(const Architecture& architecture);

// Counts each complex weight once, as neuraloperator's papers do.
[[nodiscard]] std::int64_t CountParameters(const Architecture& architecture);

}  // namespace condop::kernels
