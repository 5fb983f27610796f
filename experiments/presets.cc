#include "experiments/presets.h"

#include <filesystem>

#include "base/error.h"
#include "io/file.h"

namespace condop::experiments {

io::Json ReadPreset(const std::string& experiment, const std::string& preset) {
  std::filesystem::path path = preset;
  if (preset == "smoke" || preset == "cpu" || preset == "paper") {
    // Bazel lays a program's data beside it.
    path = fmt::format("{}.runfiles/condop/experiments/presets/{}_{}.json",
                       std::filesystem::canonical("/proc/self/exe").string(), experiment, preset);
  }
  const std::string text = io::ReadFile(path, /*max_bytes=*/1 << 20);
  return Naming(preset, [&] { return io::ParseJson(text); });
}

}  // namespace condop::experiments
