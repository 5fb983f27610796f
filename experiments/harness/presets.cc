#include "experiments/harness/presets.h"

#include "base/error.h"
#include "io/file.h"

namespace condop::experiments {

std::filesystem::path DataFile(const std::string& name) {
  return fmt::format("{}.runfiles/condop/experiments/{}",
                     std::filesystem::canonical("/proc/self/exe").string(), name);
}

io::Json ReadPreset(const std::string& experiment, const std::string& preset) {
  std::filesystem::path path = DataFile(fmt::format("presets/{}_{}.json", experiment, preset));
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) path = preset;
  const std::string text = io::ReadFile(path, /*max_bytes=*/1 << 20);
  return WithContext(preset, [&] { return io::ParseJson(text); });
}

}  // namespace condop::experiments
