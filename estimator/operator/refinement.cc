#include "estimator/operator/refinement.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/parallel.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXXd;
using Eigen::Index;
// Along the target, the second given and the first: the order of the axes in memory.
using Sizes = std::array<Index, 3>;

// Widths of windows, in the operator's cells.
constexpr double kAll = 1e4;
constexpr std::array kTargetWidths = {9.0, 3.0, 1.2, 0.0};
constexpr std::array<GridPoint, 4> kOneGivenWidths = {{{kAll}, {4}, {1.2}, {0}}};
constexpr std::array<GridPoint, 8> kTwoGivensWidths = {
    {{kAll, kAll}, {0, kAll}, {kAll, 0}, {3, 3}, {1.2, 1.2}, {0, 2}, {2, 0}, {0, 0}}};

// Replaces each of `length` slices of `inner` values by the sum of those within `radius` of it.
void SumWindows(double* block, Index length, Index inner, Index radius, double* sums) {
  if (inner == 1) {
    // The running sum stays in a register.
    std::partial_sum(block, block + length, sums + 1);
    for (Index i = 0; i < length; ++i)
      block[i] = sums[std::min(length, i + radius + 1)] - sums[std::max<Index>(0, i - radius)];
    return;
  }
  const auto slice = [inner](double* start, Index i) {
    return Eigen::ArrayXd::Map(start + i * inner, inner);
  };
  for (Index i = 0; i < length; ++i) slice(sums, i + 1) = slice(sums, i) + slice(block, i);
  for (Index i = 0; i < length; ++i) {
    slice(block, i) =
        slice(sums, std::min(length, i + radius + 1)) - slice(sums, std::max<Index>(0, i - radius));
  }
}

// Sums each array over boxes, twice.
std::array<ArrayXXd, 2> Smooth(std::array<ArrayXXd, 2> arrays, const Sizes& sizes,
                               const Sizes& radii) {
  const auto smooth = [&](Index which) {
    ArrayXXd& values = arrays[which];
    Index inner = 1;
    for (int axis = 0; axis < 3; inner *= sizes[axis++]) {
      if (radii[axis] == 0) continue;
      std::vector<double> sums((sizes[axis] + 1) * inner);
      for (Index first = 0; first < values.size(); first += sizes[axis] * inner) {
        for (int pass = 0; pass < 2; ++pass)
          SumWindows(values.data() + first, sizes[axis], inner, radii[axis], sums.data());
      }
    }
  };
  // Only a large grid repays a thread.
  ParallelRanges(2, arrays[0].size() > 50'000 ? 1 : 2, [&](Index begin, Index end) {
    for (Index which = begin; which < end; ++which) smooth(which);
  });
  return arrays;
}

}  // namespace

Eigen::ArrayXXf Refine(const BinnedSamples& fine, const Eigen::ArrayXXf& log_density, int factor) {
  const Sizes sizes = {fine.counts.rows(), fine.second_cells(),
                       fine.counts.cols() / fine.second_cells()};
  const Eigen::Array<double, 1, Eigen::Dynamic> totals = fine.counts.colwise().sum();
  ArrayXXd expected = (log_density.rowwise() - log_density.colwise().maxCoeff().eval())
                          .max(-30)
                          .exp()
                          .cast<double>();
  Eigen::ArrayXXf correction = Eigen::ArrayXXf::Zero(log_density.rows(), log_density.cols());
  std::array<ArrayXXd, 2> sums;
  Eigen::ArrayXXf o;
  Eigen::ArrayXXf e;
  Eigen::ArrayXXf step;

  const auto correct = [&](const std::array<double, 3>& widths) {
    Sizes radii{};
    Sizes wider{};
    // Two boxes make a triangle. This scale gives its sums a variance equal to their mean.
    double scale = 1;
    for (int axis = 0; axis < 3; ++axis) {
      radii[axis] = std::min<Index>(sizes[axis] - 1,
                                    std::lround(std::max(0.0, widths[axis] * factor - 1) / 2));
      wider[axis] = 2 * radii[axis] + 1;
      const auto w = static_cast<double>(2 * radii[axis] + 1);
      scale *= radii[axis] == sizes[axis] - 1 ? 1 / static_cast<double>(sizes[axis])
                                              : 3 * w / (2 * w * w + 1);
    }
    expected.rowwise() *= (totals / expected.colwise().sum().max(1e-300)).eval();
    sums[0] = fine.counts;
    sums[1] = expected;
    sums = Smooth(std::move(sums), sizes, radii);
    // Eigen does not vectorise an expression that holds a cast, so each stands alone.
    o = sums[0].cast<float>();
    e = sums[1].cast<float>();
    o = o.max(0) * static_cast<float>(scale) + 1;
    e = e.max(0) * static_cast<float>(scale) + 1;
    // Windows without rows say nothing about the noise, and so weigh little in its mean.
    sums[0] = (step = 1.001F - 2 / (o + e)).cast<double>();
    sums[1] = (step = 4 * (o.sqrt() - e.sqrt()).square()).cast<double>();
    sums = Smooth(std::move(sums), sizes, wider);
    sums[0] = (1 - 3 * sums[0] / sums[1].max(1e-9)).max(0);
    if (sums[0].maxCoeff() == 0) return;
    step = sums[0].cast<float>();
    step *= (o / e).log();
    correction += step;
    expected *= (step = step.exp()).cast<double>();
  };
  for (const GridPoint& given :
       fine.given.size() == 1 ? std::span<const GridPoint>(kOneGivenWidths) : kTwoGivensWidths) {
    for (const double target : kTargetWidths) correct({target, given[1], given[0]});
  }
  return correction;
}

}  // namespace condop::estimator
