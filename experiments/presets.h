// The JSON settings of an experiment.
#pragma once

#include <string>

#include "io/json.h"

namespace condop::experiments {

// `preset` is smoke, cpu or paper, for presets/EXPERIMENT_PRESET.json, or else a file's path.
[[nodiscard]] io::Json ReadPreset(const std::string& experiment, const std::string& preset);

}  // namespace condop::experiments
