#include "densities/joint_file.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "io/file.h"

namespace condop::densities {
namespace {

// A grid, and where each of its nodes lies in the array.
std::pair<Grid, std::vector<Index>> Place(const io::NpyArray& array, std::size_t first_axis,
                                          const std::vector<std::pair<double, double>>& ranges) {
  std::vector<Axis> axes;
  std::vector<Index> offsets = {0};
  for (std::size_t a = first_axis; const auto& [lower, upper] : ranges) {
    axes.push_back(Axis::Trapezoid(lower, upper, array.shape[a]));
    Index stride = 1;
    for (std::size_t b = 0; b < array.shape.size(); ++b) {
      if (array.fortran_order ? b < a : b > a) stride *= array.shape[b];
    }
    std::vector<Index> next;
    for (const Index offset : offsets) {
      for (Index i = 0; i < array.shape[a]; ++i) next.push_back(offset + i * stride);
    }
    offsets = std::move(next);
    ++a;
  }
  return {Grid(std::move(axes)), std::move(offsets)};
}

}  // namespace

Field ToField(const io::NpyArray& array, const FileLayout& layout) {
  const std::size_t m = layout.target_ranges.size();
  const std::size_t r = layout.given_ranges.size();
  Require(array.shape.size() == m + r &&
              std::ranges::all_of(array.shape, [](Index n) { return n >= 2; }),
          "the array has shape {}, but needs {} axes of at least 2 nodes", array.shape, m + r);
  const auto [target, rows] = Place(array, layout.target_first ? 0 : r, layout.target_ranges);
  const auto [given, columns] = Place(array, layout.target_first ? m : 0, layout.given_ranges);

  Field field{{target, given}, Eigen::ArrayXXd(target.size(), given.size())};
  // In strips, so that a transposition uses all of each cache line that it reads.
  constexpr Index kStrip = 16;
  for (Index first = 0; first < given.size(); first += kStrip) {
    for (Index i = 0; i < target.size(); ++i) {
      for (Index j = first; j < std::min(first + kStrip, given.size()); ++j) {
        field.values(i, j) = array.values[rows[i] + columns[j]];
      }
    }
  }
  return field;
}

Field ReadField(const std::filesystem::path& path, const FileLayout& layout) {
  const io::NpyArray array = io::ReadNpy(path);
  return WithContext(io::DisplayName(path), [&] { return ToField(array, layout); });
}

void WriteValues(const std::filesystem::path& path, const Eigen::ArrayXXd& values,
                 bool target_first) {
  std::vector<std::int64_t> shape = {values.rows(), values.cols()};
  if (!target_first) std::ranges::reverse(shape);
  io::AtomicFile file(path);
  file.Write(io::NpyHeader(shape, /*fortran_order=*/target_first));
  file.Write(io::NpyData({values.data(), static_cast<std::size_t>(values.size())}));
  file.Commit();
}

}  // namespace condop::densities
