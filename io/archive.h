// Stores plain structs as bytes, field after field, in a checksummed and compressed envelope.
//
// A struct takes part through a function beside it that lists its fields, for both directions:
//
//   void Fields(auto& archive, Segment& s) { archive(s.lower, s.part); }
//
// Its Validate(), if it has one, is called after reading. A class that derives more from its state
// has a type State, a constructor from it and state() instead. Numbers are little-endian. A vector
// or a string starts with its length in 8 bytes, and an optional with a bool. A vector of numbers
// has all their first bytes, then all their second bytes and so on, which compresses better.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.h"

namespace condop::io {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::uint64_t kMaxArchiveBytes = std::uint64_t{4} << 30;

struct Envelope {
  std::uint32_t version = 0;
  std::string contents;
};

// `magic`, the version in 4 bytes, the contents' length in 8, a zlib stream of the contents, and
// the CRC-32 of all that.
[[nodiscard]] std::string Seal(std::string_view magic, const Envelope& envelope);
// `bytes` starts with `magic`. Refuses them if they are truncated or damaged.
[[nodiscard]] Envelope Unseal(std::string_view magic, std::string_view bytes);

namespace internal {
template <class T>
concept Scalar = (std::is_arithmetic_v<T> || std::is_enum_v<T>) && !std::is_same_v<T, bool>;
template <class T>
concept Sequence = requires(T t) { t.push_back(t[0]); };
template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept Stateful = requires(const T t) { T(t.state()); };

// Of a row-major matrix of bytes.
void Transpose(const void* from, std::size_t rows, std::size_t columns, void* to);
}  // namespace internal

class ArchiveWriter {
 public:
  explicit ArchiveWriter(std::uint32_t version) : envelope_{version} {}

  template <class... T>
  void operator()(const T&... fields) {
    (Write(fields), ...);
  }
  [[nodiscard]] std::uint32_t version() const { return envelope_.version; }
  [[nodiscard]] const Envelope& envelope() const { return envelope_; }

 private:
  template <class T>
  void Write(const T& value) {
    if constexpr (internal::Scalar<T> || std::is_same_v<T, bool>) {
      envelope_.contents.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (internal::Sequence<T>) {
      Write(std::uint64_t{value.size()});
      if constexpr (internal::Scalar<typename T::value_type>) {
        using Item = T::value_type;
        envelope_.contents.resize(envelope_.contents.size() + value.size() * sizeof(Item));
        internal::Transpose(
            value.data(), value.size(), sizeof(Item),
            std::to_address(envelope_.contents.end()) - value.size() * sizeof(Item));
      } else {
        for (const typename T::value_type& item : value) Write(item);
      }
    } else if constexpr (internal::Optional<T>) {
      Write(value.has_value());
      if (value) Write(*value);
    } else if constexpr (internal::Stateful<T>) {
      Write(value.state());
    } else {
      Fields(*this, const_cast<T&>(value));
    }
  }

  Envelope envelope_;
};

// Refuses NaN, and a length that the bytes cannot hold before anything is allocated for it.
class ArchiveReader {
 public:
  explicit ArchiveReader(const Envelope& envelope)
      : version_(envelope.version), rest_(envelope.contents) {}

  template <class... T>
  void operator()(T&... fields) {
    ((fields = Read<T>()), ...);
  }
  [[nodiscard]] std::uint32_t version() const { return version_; }
  [[nodiscard]] bool done() const { return rest_.empty(); }

  template <class T>
  T Read() {
    if constexpr (std::is_same_v<T, bool>) {
      return Read<std::uint8_t>() != 0;
    } else if constexpr (internal::Scalar<T>) {
      T value{};
      Require(sizeof value <= rest_.size(), "its contents end early");
      rest_.copy(reinterpret_cast<char*>(&value), sizeof value);
      rest_.remove_prefix(sizeof value);
      if constexpr (std::is_floating_point_v<T>) Require(!std::isnan(value), "it holds NaN");
      return value;
    } else if constexpr (internal::Sequence<T>) {
      using Item = T::value_type;
      const auto size = Read<std::uint64_t>();
      Require(size <= rest_.size(), "its contents end early");
      T items;
      if constexpr (internal::Scalar<Item>) {
        Require(size * sizeof(Item) <= rest_.size(), "its contents end early");
        items.resize(size);
        internal::Transpose(rest_.begin(), sizeof(Item), size, items.data());
        rest_.remove_prefix(size * sizeof(Item));
        if constexpr (std::is_floating_point_v<Item>)
          Require(std::ranges::none_of(items, [](Item item) { return std::isnan(item); }),
                  "it holds NaN");
      } else {
        for (std::uint64_t i = 0; i < size; ++i) items.push_back(Read<Item>());
      }
      return items;
    } else if constexpr (internal::Optional<T>) {
      return Read<bool>() ? T(Read<typename T::value_type>()) : T();
    } else if constexpr (internal::Stateful<T>) {
      return T(Read<typename T::State>());
    } else {
      T value{};
      Fields(*this, value);
      if constexpr (requires { value.Validate(); }) value.Validate();
      return value;
    }
  }

 private:
  std::uint32_t version_;
  std::string_view rest_;
};

}  // namespace condop::io
