#include "experiments/harness/run_list.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "experiments/harness/presets.h"

namespace condop::experiments {

RunSettings RunList::Settings(const std::string& name) const {
  std::vector<std::string> names;
  for (const auto& item : runs.items()) names.push_back(item.key());
  Require(runs.contains(name), "the preset has no run {:?}; it has {}", name,
          fmt::join(names, ", "));
  return WithContext(name, [&] { return io::ReadSettings<RunSettings>(runs[name]); });
}

RunList ReadRuns(const std::string& experiment, const std::string& preset) {
  const io::Json json = ReadPreset(experiment, preset);
  return WithContext(preset, [&] {
    auto list = io::ReadSettings<RunList>(json);
    RequireWithin("test_cases", list.test_cases, 1, 1'000'000);
    Require(list.runs.is_object() || list.runs.is_null(), "runs must be an object of named runs");
    Require(list.defaults.is_object() || list.defaults.is_null(), "defaults must be an object");
    for (auto& [name, run] : list.runs.items()) {
      const auto plain = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; };
      Require(!name.empty() && std::ranges::all_of(name, plain),
              "a run's name is its folder's, so {:?} may hold only letters, digits, _ and -", name);
      Require(run.is_object(), "the run {} must be an object", name);
      io::Json merged = list.defaults;
      merged.update(run, /*merge_objects=*/true);
      run = std::move(merged);
      (void)list.Settings(name);
    }
    return list;
  });
}

}  // namespace condop::experiments
