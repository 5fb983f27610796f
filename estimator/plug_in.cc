#include "estimator/plug_in.h"

#include <algorithm>
#include <cmath>

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;
using Eigen::MatrixXf;

// Half a uniform observation keeps the logarithms finite, and marks thin evidence.
constexpr float kPriorRows = 0.5F;
// The z cells are uniform in asinh(z) on [-kReach, kReach].
constexpr Index kAlignedCells = 64;
constexpr double kReach = 3.2;

// Gaussian weights between cells, with 1 on the diagonal. Small ones are zero, never subnormal.
MatrixXf Kernel(Index cells, float bandwidth) {
  const ArrayXf z = ArrayXf::LinSpaced(cells, 0, 1 - 1 / static_cast<float>(cells)) / bandwidth;
  const ArrayXf weight = (z < 6).select((-0.5F * z.min(6).square()).exp(), 0);
  return MatrixXf::NullaryExpr(cells, cells,
                               [&](Index i, Index j) { return weight[std::abs(i - j)]; });
}

// Keeps each row's mass along the target, and counts neighbours along the given.
ArrayXXf Smooth(const ArrayXXf& counts, Bandwidths bandwidths) {
  MatrixXf along_target = Kernel(counts.rows(), bandwidths.target);
  along_target.array().rowwise() /= along_target.colwise().sum().array().eval();
  return along_target * (counts.matrix() * Kernel(counts.cols(), bandwidths.given));
}

ArrayXXf LogConditional(const ArrayXXf& counts) {
  const auto cells = static_cast<float>(counts.rows());
  const Eigen::Array<float, 1, Eigen::Dynamic> totals = counts.colwise().sum() + kPriorRows;
  return ((counts.max(0) * cells + kPriorRows).rowwise() / totals).log();
}

// Calls visit(i, k, length) for each overlap of [edges[i], edges[i + 1]] with [k, k + 1].
template <class Visit>
void ForOverlaps(const Eigen::Ref<const ArrayXd>& edges, const Visit& visit) {
  for (Index i = 0; i + 1 < edges.size(); ++i) {
    if (edges[i + 1] <= edges[i]) continue;  // Cells can be narrower than rounding.
    for (auto k = static_cast<Index>(edges[i]); static_cast<double>(k) < edges[i + 1]; ++k) {
      const auto start = static_cast<double>(k);
      visit(i, k, std::min(edges[i + 1], start + 1) - std::max(edges[i], start));
    }
  }
}

}  // namespace

ArrayXXf LogPlugIn(const ArrayXXf& counts, Bandwidths bandwidths) {
  return LogConditional(Smooth(counts, bandwidths));
}

Trend FitTrend(const ArrayXXf& counts, float bandwidth) {
  const auto midpoints = [](Index cells) {
    const double half = 0.5 / static_cast<double>(cells);
    return ArrayXd(ArrayXd::LinSpaced(cells, half, 1 - half));
  };
  const Eigen::MatrixXd mass = counts.cast<double>();
  const ArrayXd u = midpoints(counts.rows());
  const ArrayXd v = midpoints(counts.cols());
  const ArrayXd rows = mass.colwise().sum();
  const ArrayXd sums = mass.transpose() * u.matrix();
  // The small constant lets a region without rows borrow from all of them.
  const auto weights = [&](float scale) {
    return Eigen::MatrixXd(Kernel(counts.cols(), scale * bandwidth).cast<double>().array() + 1e-4);
  };

  Trend trend{ArrayXd(v.size()), ArrayXd(v.size())};
  const Eigen::MatrixXd near = weights(1);
  ArrayXd deviations(v.size());
  for (Index j = 0; j < v.size(); ++j) {
    const ArrayXd w = near.col(j).array() / (near.col(j).array() * rows).sum();
    const double mean_u = (w * sums).sum();
    const double mean_v = (w * rows * v).sum();
    const double variance = (w * rows * (v - mean_v).square()).sum() + 0.02 * bandwidth * bandwidth;
    const double slope = (w * (sums - rows * mean_u) * (v - mean_v)).sum() / variance;
    trend.centre[j] = std::clamp(mean_u + slope * (v[j] - mean_v), u[0], u[u.size() - 1]);
    deviations[j] = (mass.col(j).array() * (u - trend.centre[j]).abs()).sum();
  }
  const Eigen::MatrixXd wide = weights(1.5F);
  trend.spread = ((wide * deviations.matrix()).array() / (wide * rows.matrix()).array()).max(u[0]);
  return trend;
}

Aligned::Aligned(const ArrayXXf& counts, const ArrayXd& edges, const Trend& trend)
    : edges_(edges.size(), counts.cols()), counts_(ArrayXXf::Zero(kAlignedCells, counts.cols())) {
  for (Index j = 0; j < counts.cols(); ++j) {
    const ArrayXd z = ((edges - trend.centre[j]) / trend.spread[j]).max(-1e3).min(1e3);
    const ArrayXd stretched = z.sign() * (z.abs() + (z.square() + 1).sqrt()).log();
    edges_.col(j) = ((stretched / kReach).max(-1).min(1) + 1) * (kAlignedCells / 2.0);
    ForOverlaps(edges_.col(j), [&](Index i, Index k, double length) {
      counts_(k, j) +=
          counts(i, j) * static_cast<float>(length / (edges_(i + 1, j) - edges_(i, j)));
    });
  }
}

ArrayXXf Aligned::LogPlugIn(Bandwidths bandwidths) const {
  const ArrayXXf smooth = Smooth(counts_, bandwidths);
  ArrayXXf counts = ArrayXXf::Zero(edges_.rows() - 1, edges_.cols());
  for (Index j = 0; j < counts.cols(); ++j) {
    ForOverlaps(edges_.col(j), [&](Index i, Index k, double length) {
      counts(i, j) += smooth(k, j) * static_cast<float>(length);
    });
  }
  return LogConditional(counts);
}

}  // namespace condop::estimator
