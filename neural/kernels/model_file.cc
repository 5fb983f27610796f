#include "neural/kernels/model_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace condop::kernels {
namespace {

constexpr std::string_view kFormat = "condop-model";

void Check(const Model& model) {
  CheckWeights(WeightShapes(model.architecture), model.weights);
  const std::size_t axes = model.architecture.modes.size();
  Require(model.input.axes.size() == axes && model.input.grid.size() == axes &&
              std::ssize(model.input.channels) == model.architecture.in_channels,
          "the input's axes or channels do not match the architecture");
}

}  // namespace

void CheckWeights(const std::vector<WeightShape>& shapes, const io::FloatArrays& weights) {
  for (const auto& [name, shape] : shapes) {
    const auto found = weights.find(name);
    Require(found != weights.end(), "the weight {} is missing", name);
    Require(found->second.shape == shape, "the weight {} has shape {}, not {}", name,
            found->second.shape, shape);
    Require(std::ranges::all_of(found->second.values, [](float v) { return std::isfinite(v); }),
            "the weight {} is not finite", name);
  }
  Require(weights.size() == shapes.size(), "there are {} weights, but the architecture has {}",
          weights.size(), shapes.size());
}

std::string EncodeModelFile(const ModelFile& model) {
  return io::EncodeSafetensors({.metadata = {{"format", std::string(kFormat)},
                                             {"version", std::to_string(kModelFormatVersion)},
                                             {"architecture", io::DumpJson(model.architecture)},
                                             {"input", io::DumpJson(model.input)},
                                             {"training", io::DumpJson(model.training)}},
                                .arrays = model.weights});
}

ModelFile ParseModelFile(std::string_view bytes) {
  io::Safetensors file = io::ParseSafetensors(bytes);
  auto& metadata = file.metadata;
  Require(metadata["format"] != "condop-checkpoint",
          "this is a checkpoint; the model is model.safetensors, written when training ends");
  Require(metadata["format"] == kFormat, "not a condop model");
  Require(metadata["version"] == std::to_string(kModelFormatVersion),
          "the model has format version {}, and this release reads version {}; upgrade condop",
          metadata["version"], kModelFormatVersion);
  return {.architecture = io::ParseJson(metadata["architecture"]),
          .input = io::ReadSettings<InputDescription>(io::ParseJson(metadata["input"])),
          .training = io::ParseJson(metadata["training"]),
          .weights = std::move(file.arrays)};
}

std::string EncodeModel(const Model& model) {
  Check(model);
  return EncodeModelFile({model.architecture, model.input, model.training, model.weights});
}

Model ParseModel(std::string_view bytes, InputKind kind) {
  ModelFile file = ParseModelFile(bytes);
  if (file.architecture.contains("family")) {
    const io::Json& family = file.architecture["family"];
    Require(family == io::Json(family.get<Family>()),
            "the model's family is {:.40}, but only neural_operator and fno run here",
            io::DumpJson(family));
  }
  Model model{io::ReadSettings<Architecture>(file.architecture), std::move(file.input),
              std::move(file.training), std::move(file.weights)};
  Require(model.input.kind == kind, "the model's input kind is {}, but {} is needed here",
          io::DumpJson(model.input.kind), io::DumpJson(kind));
  Check(model);
  return model;
}

}  // namespace condop::kernels
