// Training data, made from its index when it is needed.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/random.h"
#include "io/arrays/safetensors.h"

namespace condop::experiments {

// Part of every case's seed, so that no choice of seeds can put a test case into training.
enum class Split : std::uint8_t { kTraining, kValidation, kTest };

[[nodiscard]] inline Random CaseRandom(Split split, std::uint64_t seed, std::int64_t index) {
  return {static_cast<std::uint64_t>(split), seed, static_cast<std::uint64_t>(index)};
}

// One case, or with a leading axis a batch of them.
struct Example {
  io::FloatArray input;
  io::FloatArray target;
  io::FloatArray vector;  // An AugNO's vector, a graph transformer's queries, or empty.
};

// It is called from several threads.
using Source = std::function<Example(std::int64_t index)>;

// Arrays may differ along their first axis, and are padded with zeros.
[[nodiscard]] Example Stack(const Source& source, std::span<const std::int64_t> indices);

// The cases of each step. An epoch takes all of [0, cases) in an order of its own, and its last
// batch may be short. With `cases` 0, none is used twice.
class Epochs {
 public:
  Epochs(std::int64_t cases, int batch, std::uint64_t seed);

  [[nodiscard]] std::vector<std::int64_t> Cases(std::int64_t step);
  [[nodiscard]] std::int64_t Size(std::int64_t step) const;

 private:
  int batch_;
  std::uint64_t seed_;
  std::int64_t epoch_ = -1;
  std::vector<std::int64_t> order_;
};

}  // namespace condop::experiments
