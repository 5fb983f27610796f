// The safetensors format: an 8-byte length, a JSON header, then little-endian data.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace condop::io {

// In C order.
struct FloatArray {
  std::vector<std::int64_t> shape;
  std::vector<float> values;

  bool operator==(const FloatArray&) const = default;
};

[[nodiscard]] inline std::int64_t ElementCount(std::span<const std::int64_t> shape) {
  return std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

using FloatArrays = std::map<std::string, FloatArray>;

struct Safetensors {
  std::map<std::string, std::string> metadata;
  FloatArrays arrays;
};

// Reads float32 tensors. Sizes are checked against the bytes before anything is allocated.
[[nodiscard]] Safetensors ParseSafetensors(std::string_view bytes);

[[nodiscard]] std::string EncodeSafetensors(const Safetensors& file);

}  // namespace condop::io
