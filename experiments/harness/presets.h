// The JSON settings of an experiment.
#pragma once

#include <filesystem>
#include <string>

#include "io/json.h"

namespace condop::experiments {

// A file of this package that Bazel lays beside the program.
[[nodiscard]] std::filesystem::path DataFile(const std::string& name);

// `preset` is smoke, cpu or paper, for presets/EXPERIMENT_PRESET.json, or else a file's path.
[[nodiscard]] io::Json ReadPreset(const std::string& experiment, const std::string& preset);

// Settings that a preset may leave out altogether.
template <class Options>
[[nodiscard]] Options ReadOptions(const io::Json& json) {
  return json.is_null() ? Options() : io::ReadSettings<Options>(json);
}

}  // namespace condop::experiments
