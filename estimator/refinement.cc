#include "estimator/refinement.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace condop::estimator {
namespace {

using Eigen::ArrayXXd;
using Eigen::Index;
// Along the target, the second given and the first: the order of the axes in memory.
using Sizes = std::array<Index, 3>;

// Widths of windows, in the operator's cells.
constexpr double kAll = 1e4;
constexpr std::array kTargetWidths = {9.0, 3.0, 1.2, 0.0};
constexpr std::array<Point, 4> kOneGivenWidths = {{{kAll}, {4}, {1.2}, {0}}};
constexpr std::array<Point, 6> kTwoGivensWidths = {
    {{kAll, kAll}, {0, kAll}, {kAll, 0}, {3, 3}, {1.2, 1.2}, {0, 0}}};

// Replaces each value by the sum over a box around it.
void SumBoxes(ArrayXXd& values, const Sizes& sizes, const Sizes& radii, std::vector<double>& sums) {
  Index inner = 1;
  for (int axis = 0; axis < 3; inner *= sizes[axis++]) {
    const Index length = sizes[axis];
    if (radii[axis] == 0) continue;
    sums.assign((length + 1) * inner, 0);
    for (double* block = values.data(); block < values.data() + values.size();
         block += length * inner) {
      for (Index k = 0; k < length * inner; ++k) sums[k + inner] = sums[k] + block[k];
      for (Index i = 0; i < length; ++i) {
        const double* const upper = &sums[std::min(length, i + radii[axis] + 1) * inner];
        const double* const lower = &sums[std::max<Index>(0, i - radii[axis]) * inner];
        for (Index k = 0; k < inner; ++k) block[i * inner + k] = upper[k] - lower[k];
      }
    }
  }
}

}  // namespace

int RefinementFactor(double rows, int givens) {
  if (rows < 5000) return 1;
  return rows < 100'000 ? 2 : givens == 1 ? 4 : 3;
}

Eigen::ArrayXXf Refine(const BinnedSamples& fine, const Eigen::ArrayXXf& log_density, int factor) {
  const Sizes sizes = {fine.counts.rows(), fine.second_cells(),
                       fine.counts.cols() / fine.second_cells()};
  const Eigen::Array<double, 1, Eigen::Dynamic> totals = fine.counts.colwise().sum();
  ArrayXXd expected = (log_density.rowwise() - log_density.colwise().maxCoeff().eval())
                          .max(-30)
                          .exp()
                          .cast<double>();
  Eigen::ArrayXXf correction = Eigen::ArrayXXf::Zero(log_density.rows(), log_density.cols());
  std::vector<double> sums;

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
    const auto smooth = [&](ArrayXXd values, const Sizes& reach) {
      for (int pass = 0; pass < 2; ++pass) SumBoxes(values, sizes, reach, sums);
      return values;
    };
    expected.rowwise() *= (totals / expected.colwise().sum().max(1e-300)).eval();
    const Eigen::ArrayXXf o = (smooth(fine.counts, radii) * scale + 1).cast<float>();
    const Eigen::ArrayXXf e = (smooth(expected, radii) * scale + 1).cast<float>();
    // Windows without rows say nothing about the noise, and so weigh little in its mean.
    const ArrayXXd weight = (1.001F - 2 / (o + e)).cast<double>();
    const ArrayXXd squares = 4 * (o.sqrt() - e.sqrt()).square().cast<double>();
    const ArrayXXd gain = 1 - 3 * smooth(weight, wider) / smooth(squares, wider).max(1e-9);
    const Eigen::ArrayXXf step = gain.max(0).cast<float>() * (o / e).log();
    correction += step;
    expected *= step.exp().cast<double>();
  };
  for (const Point& given :
       fine.given.size() == 1 ? std::span<const Point>(kOneGivenWidths) : kTwoGivensWidths) {
    for (const double target : kTargetWidths) correct({target, given[1], given[0]});
  }
  return correction;
}

}  // namespace condop::estimator
