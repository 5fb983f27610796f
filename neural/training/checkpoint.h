// All that a run needs to continue, as one safetensors file; see docs/reference/formats.md.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/arrays/safetensors.h"
#include "io/json.h"

namespace condop::neural {

inline constexpr int kCheckpointFormatVersion = 2;

// One validation: a line of metrics.jsonl.
struct Metrics {
  std::int64_t step = 0;
  double training_loss = 0;  // The mean since the line before.
  double validation_loss = 0;
  double learning_rate = 0;
  double seconds = 0;

  CONDOP_SETTINGS(Metrics, step, training_loss, validation_loss, learning_rate, seconds)
};

// A release may validate on other cases than the one that began a run. The log keeps its first
// `lines` as they were, and `shift` is added to their losses wherever they are compared.
struct EarlierValidation {
  int lines = 0;
  double shift = 0;

  CONDOP_SETTINGS(EarlierValidation, lines, shift)
};

struct Checkpoint {
  io::Json settings;
  std::vector<Metrics> history;  // Never empty. The schedule's state follows from it.
  io::FloatArrays arrays;
  EarlierValidation earlier;
  int version = kCheckpointFormatVersion;  // That of the file it was read from.
};

[[nodiscard]] std::string EncodeCheckpoint(Checkpoint checkpoint);

[[nodiscard]] Checkpoint ParseCheckpoint(std::string_view bytes);

// Refuses a checkpoint whose settings differ from `settings`, and names the difference.
// It is first given the settings that it did not record.
void CheckSameRun(const Checkpoint& checkpoint, const io::Json& settings);

}  // namespace condop::neural
