#include "neural/training/checkpoint.h"

#include "base/error.h"

namespace condop::neural {
namespace {

// A file lacks the settings that are newer than itself, and ran with these values. Version 1 has no
// precision.
io::Json Migrated(io::Json stored, const io::Json& settings) {
  using Pointer = io::Json::json_pointer;
  const io::Json implied = {
      {"/objective/architecture/family", "neural_operator"},
      {"/objective/architecture/layer_hidden", 0},
      {"/objective/architecture/padding", io::Json::array()},
      {"/objective/architecture/pointwise_hidden", 0},
      {"/objective/architecture/pointwise_width", 2},
      {"/objective/coarse_steps", 0},
      {"/objective/decades", 0},
      {"/objective/recipe/givens", 1},
      {"/objective/size_weight", 0},
      {"/objective/own_share", 0.8},
      {"/objective/precision", settings.value(Pointer("/objective/precision"), "")}};
  for (const auto& [key, value] : implied.items()) {
    const Pointer path(key);
    if (settings.contains(path) && stored.contains(path.parent_pointer()) && !stored.contains(path))
      stored[path] = value;
  }
  return stored;
}

}  // namespace

std::string EncodeCheckpoint(Checkpoint checkpoint) {
  return io::EncodeSafetensors(
      {.metadata = {{"format", "condop-checkpoint"},
                    {"version", std::to_string(kCheckpointFormatVersion)},
                    {"settings", io::DumpJson(checkpoint.settings)},
                    {"history", io::DumpJson(checkpoint.history)},
                    {"earlier_validation", io::DumpJson(checkpoint.earlier)}},
       .arrays = std::move(checkpoint.arrays)});
}

Checkpoint ParseCheckpoint(std::string_view bytes) {
  io::Safetensors file = io::ParseSafetensors(bytes);
  Require(file.metadata["format"] == "condop-checkpoint", "not a condop checkpoint");
  const std::string& version = file.metadata["version"];
  Require(version == "1" || version == "2",
          "the checkpoint has format version {}, and this release reads up to {}; upgrade condop",
          version, kCheckpointFormatVersion);

  Checkpoint checkpoint{.settings = io::ParseJson(file.metadata["settings"]),
                        .arrays = std::move(file.arrays),
                        .version = std::stoi(version)};
  for (const io::Json& line : io::ParseJson(file.metadata["history"])) {
    checkpoint.history.push_back(io::ReadSettings<Metrics>(line));
  }
  Require(!checkpoint.history.empty(), "the checkpoint has no history");
  if (checkpoint.version >= 2) {
    checkpoint.earlier =
        io::ReadSettings<EarlierValidation>(io::ParseJson(file.metadata["earlier_validation"]));
  }
  return checkpoint;
}

void CheckSameRun(const Checkpoint& checkpoint, const io::Json& settings) {
  const io::Json changes = io::Json::diff(Migrated(checkpoint.settings, settings), settings);
  if (changes.empty()) return;
  Refuse(
      "it belongs to a run with another value of {}; restore that setting, or choose another "
      "folder",
      changes[0]["path"].get<std::string>());
}

}  // namespace condop::neural
