#include "neural/training/checkpoint.h"

#include "base/error.h"

namespace condop::neural {

std::string EncodeCheckpoint(Checkpoint checkpoint) {
  return io::EncodeSafetensors({.metadata = {{"format", "condop-checkpoint"},
                                             {"version", std::to_string(kCheckpointFormatVersion)},
                                             {"settings", io::DumpJson(checkpoint.settings)},
                                             {"history", io::DumpJson(checkpoint.history)}},
                                .arrays = std::move(checkpoint.arrays)});
}

Checkpoint ParseCheckpoint(std::string_view bytes, const io::Json& settings) {
  io::Safetensors file = io::ParseSafetensors(bytes);
  Require(file.metadata["format"] == "condop-checkpoint", "not a condop checkpoint");
  Require(file.metadata["version"] == std::to_string(kCheckpointFormatVersion),
          "the checkpoint has format version {}, and this release reads version {}; upgrade condop",
          file.metadata["version"], kCheckpointFormatVersion);

  Checkpoint checkpoint{io::ParseJson(file.metadata["settings"]), {}, std::move(file.arrays)};
  // An added key is a setting from a later release, whose default keeps the old behaviour.
  for (const io::Json& change : io::Json::diff(checkpoint.settings, settings)) {
    const io::Json::json_pointer path(change["path"].get<std::string>());
    const bool new_key = change["op"] == "add" && settings[path.parent_pointer()].is_object();
    Require(new_key,
            "it belongs to a run with another value of {}; restore that setting, or choose "
            "another folder",
            path.to_string());
  }
  for (const io::Json& line : io::ParseJson(file.metadata["history"])) {
    checkpoint.history.push_back(io::ReadSettings<Metrics>(line));
  }
  Require(!checkpoint.history.empty(), "the checkpoint has no history");
  return checkpoint;
}

}  // namespace condop::neural
