#include "io/archive.h"

#include <zlib.h>

#include <Eigen/Core>
#include <new>

namespace condop::io {
namespace {

const Bytef* Bytes(std::string_view bytes) { return reinterpret_cast<const Bytef*>(bytes.data()); }

std::uint32_t Checksum(std::string_view bytes) { return crc32_z(0, Bytes(bytes), bytes.size()); }

template <class Number>
void Append(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <class Number>
Number At(std::string_view bytes, std::size_t offset) {
  Number number{};
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

}  // namespace

void internal::Transpose(const void* from, std::size_t rows, std::size_t columns, void* to) {
  using Matrix = Eigen::Matrix<char, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  Matrix::Map(static_cast<char*>(to), columns, rows) =
      Matrix::Map(static_cast<const char*>(from), rows, columns).transpose();
}

std::string Seal(std::string_view magic, const Envelope& envelope) {
  const std::string& contents = envelope.contents;
  Require(contents.size() <= kMaxArchiveBytes, "it is over the limit of {} GiB",
          kMaxArchiveBytes >> 30);
  std::string bytes(magic);
  Append(bytes, envelope.version);
  Append(bytes, std::uint64_t{contents.size()});
  const std::size_t start = bytes.size();
  uLongf size = compressBound(contents.size());
  bytes.resize(start + size);
  if (compress2(reinterpret_cast<Bytef*>(&bytes[start]), &size, Bytes(contents), contents.size(),
                Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  bytes.resize(start + size);
  Append(bytes, Checksum(bytes));
  return bytes;
}

Envelope Unseal(std::string_view magic, std::string_view bytes) {
  const std::size_t start = magic.size() + 12;
  const std::size_t end = bytes.size() - 4;
  Require(
      bytes.size() >= start + 4 && Checksum(bytes.substr(0, end)) == At<std::uint32_t>(bytes, end),
      "its checksum is wrong");
  const auto length = At<std::uint64_t>(bytes, magic.size() + 4);
  constexpr std::uint64_t kBestRatio = 1032;  // Of deflate.
  Require(length <= kMaxArchiveBytes && length <= kBestRatio * (end - start),
          "its stated length is wrong");
  Envelope envelope{At<std::uint32_t>(bytes, magic.size()), std::string(length, 0)};
  uLongf size = length;
  Require(uncompress(reinterpret_cast<Bytef*>(envelope.contents.data()), &size,
                     Bytes(bytes) + start, end - start) == Z_OK &&
              size == length,
          "its contents cannot be unpacked");
  return envelope;
}

}  // namespace condop::io
