// The JSON settings of an experiment.
#pragma once

#include <filesystem>
#include <string>

#include "io/json.h"

namespace condop::experiments {

// A file of this package that Bazel lays beside the program.
[[nodiscard]] std::filesystem::path DataFile(const std::string& name);

// Reads presets/EXPERIMENT_PRESET.json if there is one, and else takes `preset` as a file's path.
[[nodiscard]] io::Json ReadPreset(const std::string& experiment, const std::string& preset);

// Settings that a preset may leave out altogether.
template <class Options>
[[nodiscard]] Options ReadOptions(const io::Json& json) {
  return json.is_null() ? Options() : io::ReadSettings<Options>(json);
}

}  // namespace condop::experiments
