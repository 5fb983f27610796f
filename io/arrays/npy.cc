#include "io/arrays/npy.h"

#include <fmt/ranges.h>

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <map>

#include "base/error.h"
#include "base/number.h"
#include "io/file.h"

namespace condop::io {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMaxAxes = 64;  // NumPy's own limit.

// The value of `key` in the header's dictionary, up to the first of `ends`.
std::string_view Entry(std::string_view header, std::string_view key, std::string_view ends) {
  const std::size_t colon = header.find(':', header.find(key));
  Require(colon != std::string_view::npos, "the .npy header has no {}", key);
  header.remove_prefix(colon + 1);
  return Trim(header.substr(0, header.find_first_of(ends)));
}

std::vector<std::int64_t> Shape(std::string_view text) {
  Require(text.starts_with('('), "the .npy header's shape is malformed");
  std::vector<std::int64_t> shape;
  while (!text.empty() && !(text = Trim(text.substr(1))).empty()) {
    std::int64_t extent = -1;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), extent).ptr;
    text = Trim(text.substr(end - text.data()));
    Require(extent >= 0 && shape.size() < kMaxAxes && (text.empty() || text[0] == ','),
            "the .npy header's shape is malformed");
    shape.push_back(extent);
  }
  return shape;
}

template <class Number>
std::vector<double> Convert(std::string_view data, const std::vector<std::int64_t>& shape,
                            bool big_endian) {
  double count = 1;
  for (const std::int64_t extent : shape) count *= static_cast<double>(extent);
  Require(count * sizeof(Number) == static_cast<double>(data.size()),
          "shape {} needs {:.0f} bytes of data, but there are {}; the file is truncated or damaged",
          shape, count * sizeof(Number), data.size());
  std::vector<double> values(data.size() / sizeof(Number));
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::array<char, sizeof(Number)> bytes{};
    std::memcpy(bytes.data(), data.data() + i * bytes.size(), bytes.size());
    if (big_endian) std::ranges::reverse(bytes);
    values[i] = static_cast<double>(std::bit_cast<Number>(bytes));
  }
  return values;
}

NpyArray Parse(std::string_view bytes) {
  Require(bytes.starts_with(kMagic), "not a .npy file; write one with numpy.save");
  Require(bytes.size() >= 12, "the file is truncated");
  Require(bytes[6] >= 1 && bytes[6] <= 3, ".npy version {} is unknown", int{bytes[6]});
  const std::size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, &bytes[8], length_bytes);
  bytes.remove_prefix(8 + length_bytes);
  Require(length <= bytes.size(), "the file is truncated");
  const std::string_view header = bytes.substr(0, length);
  const std::string_view data = bytes.substr(length);

  NpyArray array{Shape(Entry(header, "shape", ")")),
                 Entry(header, "fortran_order", ",}") == "True"};
  const std::string_view type = Entry(header, "descr", ",}");
  const std::map<std::string_view, decltype(&Convert<double>)> readers = {
      {"f8'", Convert<double>},        {"f4'", Convert<float>},
      {"f2'", Convert<Eigen::half>},   {"i8'", Convert<std::int64_t>},
      {"i4'", Convert<std::int32_t>},  {"i2'", Convert<std::int16_t>},
      {"i1'", Convert<std::int8_t>},   {"u8'", Convert<std::uint64_t>},
      {"u4'", Convert<std::uint32_t>}, {"u2'", Convert<std::uint16_t>},
      {"u1'", Convert<std::uint8_t>},  {"b1'", Convert<std::uint8_t>}};
  // A quote and the byte order come first.
  const auto reader = readers.find(type.substr(std::min<std::size_t>(2, type.size())));
  if (reader == readers.end()) Refuse("the type {:.40} is not read; save it as float64", type);
  array.values = reader->second(data, array.shape, type[1] == '>');
  return array;
}

}  // namespace

NpyArray ReadNpy(const std::filesystem::path& path) {
  const std::string bytes = ReadFile(path);
  return WithContext(DisplayName(path), [&] { return Parse(bytes); });
}

NpyArray InCOrder(NpyArray array) {
  if (!array.fortran_order) return array;
  std::vector<double> values(array.values.size());
  for (std::size_t from = 0; from < values.size(); ++from) {
    std::size_t rest = from;
    std::size_t to = 0;
    for (const std::int64_t extent : array.shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    values[to] = array.values[from];
  }
  return {std::move(array.shape), false, std::move(values)};
}

std::string NpyHeader(std::span<const std::int64_t> shape, bool fortran_order) {
  std::string text = fmt::format("{{'descr': '<f8', 'fortran_order': {}, 'shape': ({}{}), }}",
                                 fortran_order ? "True" : "False", fmt::join(shape, ", "),
                                 shape.size() == 1 ? "," : "");
  // The data starts at a multiple of 64 bytes.
  text.append(63 - (kMagic.size() + 4 + text.size()) % 64, ' ').push_back('\n');
  return std::string(kMagic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

std::string_view NpyData(std::span<const double> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace condop::io
