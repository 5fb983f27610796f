// All that a run needs to continue, as one safetensors file; see docs/formats.md.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/arrays/safetensors.h"
#include "io/json.h"

namespace condop::neural {

inline constexpr int kCheckpointFormatVersion = 1;

// One validation: a line of metrics.jsonl.
struct Metrics {
  std::int64_t step = 0;
  double training_loss = 0;  // The mean since the line before.
  double validation_loss = 0;
  double learning_rate = 0;
  double seconds = 0;

  CONDOP_SETTINGS(Metrics, step, training_loss, validation_loss, learning_rate, seconds)
};

struct Checkpoint {
  io::Json settings;
  std::vector<Metrics> history;  // Never empty. The schedule's state follows from it.
  io::FloatArrays arrays;
};

[[nodiscard]] std::string EncodeCheckpoint(Checkpoint checkpoint);

// Refuses a checkpoint whose settings differ from `settings`, and names the difference.
[[nodiscard]] Checkpoint ParseCheckpoint(std::string_view bytes, const io::Json& settings);

}  // namespace condop::neural
