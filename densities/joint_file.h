// Gridded functions in .npy files, with even nodes that include both ends of each range.
#pragma once

#include <filesystem>
#include <utility>
#include <vector>

#include "densities/field.h"
#include "io/arrays/npy.h"

namespace condop::densities {

struct FileLayout {
  // The lower and upper end of each axis of D, and of E.
  std::vector<std::pair<double, double>> target_ranges;
  std::vector<std::pair<double, double>> given_ranges;
  bool target_first = true;  // Whether the target's axes come before the given's in the array.
};

// On trapezoid grids. The values are not checked.
[[nodiscard]] Field ToField(const io::NpyArray& array, const FileLayout& layout);
[[nodiscard]] Field ReadField(const std::filesystem::path& path, const FileLayout& layout);

// Writes [target node, given node] as a two-dimensional array, transposed unless `target_first`.
void WriteValues(const std::filesystem::path& path, const Eigen::ArrayXXd& values,
                 bool target_first);

}  // namespace condop::densities
