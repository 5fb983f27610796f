#include "io/arrays/safetensors.h"

#include <bit>
#include <cstring>

#include "base/error.h"
#include "io/json.h"

namespace condop::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMetadata = "__metadata__";
constexpr std::uint64_t kMaxHeaderBytes = 100'000'000;  // The format's own limit.

using Claimed = std::map<std::uint64_t, std::uint64_t>;  // The end of each tensor, by its start.

FloatArray ParseArray(const Json& entry, std::string_view data, Claimed& claimed) {
  const auto type = entry.at("dtype").get<std::string>();
  Require(type == "F32", "it has type {}; only F32 is read", type);
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
  Require(begin <= end && end <= data.size(), "its data is missing; the file is truncated");
  if (begin < end) {
    const auto after = claimed.lower_bound(end);
    Require(after == claimed.begin() || std::prev(after)->second <= begin,
            "its data overlaps another tensor's");
    claimed[begin] = end;
  }

  FloatArray array{.shape = entry.at("shape").get<std::vector<std::int64_t>>(), .values = {}};
  std::uint64_t bytes = sizeof(float);
  for (const std::int64_t extent : array.shape) {
    Require(extent >= 0 && !__builtin_mul_overflow(bytes, extent, &bytes), "its shape is absurd");
  }
  Require(bytes == end - begin, "its shape needs {} bytes, but it has {}", bytes, end - begin);
  array.values.resize(bytes / sizeof(float));
  data.copy(reinterpret_cast<char*>(array.values.data()), bytes, begin);
  return array;
}

}  // namespace

Safetensors ParseSafetensors(std::string_view bytes) {
  std::uint64_t length = 0;
  Require(bytes.size() > sizeof length && bytes[sizeof length] == '{', "not a safetensors file");
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.remove_prefix(sizeof length);
  Require(length <= bytes.size() && length <= kMaxHeaderBytes,
          "the header claims {} bytes; the file is truncated or damaged", length);
  const Json header = ParseJson(bytes.substr(0, length));
  const std::string_view data = bytes.substr(length);

  Safetensors file;
  Claimed claimed;
  for (const auto& item : header.items()) {
    try {
      if (item.key() == kMetadata) {
        item.value().get_to(file.metadata);
      } else {
        file.arrays[item.key()] = WithContext(
            "tensor " + item.key(), [&] { return ParseArray(item.value(), data, claimed); });
      }
    } catch (const Json::exception&) {
      Refuse("the header's entry \"{}\" is malformed", item.key());
    }
  }
  return file;
}

std::string EncodeSafetensors(const Safetensors& file) {
  Json header = {{kMetadata, file.metadata}};
  std::size_t offset = 0;
  for (const auto& [name, array] : file.arrays) {
    const std::size_t end = offset + array.values.size() * sizeof(float);
    header[name] = {{"dtype", "F32"}, {"shape", array.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = DumpJson(header);
  text.resize((text.size() + 7) / 8 * 8, ' ');  // Aligns the data.

  const std::uint64_t length = text.size();
  std::string bytes(reinterpret_cast<const char*>(&length), sizeof length);
  bytes.reserve(sizeof length + length + offset);
  bytes += text;
  for (const auto& [name, array] : file.arrays) {
    bytes.append(reinterpret_cast<const char*>(array.values.data()),
                 array.values.size() * sizeof(float));
  }
  return bytes;
}

}  // namespace condop::io
