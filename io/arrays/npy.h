// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace condop::io {

struct NpyArray {
  std::vector<std::int64_t> shape;
  bool fortran_order = false;  // The first index runs fastest in `values`.
  std::vector<double> values;
};

// Reads booleans, integers and floats of up to 64 bits, in either byte order. The stated shape is
// checked against the file before it is allocated.
[[nodiscard]] NpyArray ReadNpy(const std::filesystem::path& path);

[[nodiscard]] NpyArray InCOrder(NpyArray array);

// A float64 file is this header, then NpyData of its values.
[[nodiscard]] std::string NpyHeader(std::span<const std::int64_t> shape,
                                    bool fortran_order = false);
[[nodiscard]] std::string_view NpyData(std::span<const double> values);

}  // namespace condop::io
