// A trained operator as a safetensors file that describes itself; see docs/reference/formats.md.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/arrays/safetensors.h"
#include "io/json.h"
#include "neural/kernels/architecture.h"

namespace condop::kernels {

inline constexpr int kModelFormatVersion = 1;

enum class InputKind : std::uint8_t { kDensity, kSamples };

NLOHMANN_JSON_SERIALIZE_ENUM(InputKind,
                             {{InputKind::kDensity, "density"}, {InputKind::kSamples, "samples"}})

// What the operator must be fed.
struct InputDescription {
  InputKind kind = InputKind::kDensity;
  std::vector<std::string> axes = {"target", "given"};  // In the order of the arrays.
  std::vector<std::int64_t> grid = {64, 64};            // The training resolution, or zeros.
  std::vector<std::string> channels = {"density"};
  // How the axes map to the unit cube: ranges for a density, the warp's recipe for samples.
  io::Json domain;

  CONDOP_SETTINGS(InputDescription, kind, axes, grid, channels, domain)
};

// A model of any family.
struct ModelFile {
  io::Json architecture;
  InputDescription input;
  io::Json training;  // The preset and its results, for the record.
  io::FloatArrays weights;
};

[[nodiscard]] std::string EncodeModelFile(const ModelFile& model);

// Refuses damaged files and later format versions.
[[nodiscard]] ModelFile ParseModelFile(std::string_view bytes);

// One with a fixed basis, which runs without LibTorch.
struct Model {
  Architecture architecture;
  InputDescription input;
  io::Json training;
  io::FloatArrays weights;
};

// Refuses weights that are missing, extra, of the wrong shape or not finite.
void CheckWeights(const std::vector<WeightShape>& shapes, const io::FloatArrays& weights);

[[nodiscard]] std::string EncodeModel(const Model& model);

// Also refuses other families, and models for another kind of input.
[[nodiscard]] Model ParseModel(std::string_view bytes, InputKind kind);

}  // namespace condop::kernels
