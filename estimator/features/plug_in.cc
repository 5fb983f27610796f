#include "estimator/features/plug_in.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "neural/kernels/simd.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;
using Eigen::MatrixXf;

// Half a uniform observation keeps the logarithms finite, and marks thin histograms.
constexpr float kPriorRows = 0.5F;
// The z cells are uniform in asinh(z) on [-kReach, kReach].
constexpr Index kAlignedCells = 64;
constexpr double kReach = 3.2;

// Gaussian weights at each distance in cells, from 1 at 0. Small ones are zero, never subnormal.
ArrayXf Profile(Index cells, float bandwidth) {
  const ArrayXf z = ArrayXf::LinSpaced(cells, 0, 1 - 1 / static_cast<float>(cells)) / bandwidth;
  return (z < 6).select((-0.5F * z.min(6).square()).exp(), 0);
}

MatrixXf Kernel(Index cells, float bandwidth) {
  const ArrayXf weight = Profile(cells, bandwidth);
  ArrayXf both(2 * cells - 1);
  both << weight.reverse(), weight.tail(cells - 1);
  MatrixXf kernel(cells, cells);
  for (Index j = 0; j < cells; ++j) kernel.col(j) = both.segment(cells - 1 - j, cells);
  return kernel;
}

// The kernels' matrices are by rows, so to them this is the product of the transposes.
MatrixXf Product(const Eigen::Ref<const MatrixXf>& a, const Eigen::Ref<const MatrixXf>& b) {
  MatrixXf c(a.rows(), b.cols());
  kernels::BestSimd().multiply({c.cols(),
                                c.rows(),
                                a.cols(),
                                {b.data(), b.outerStride()},
                                {a.data(), a.outerStride()},
                                {c.data(), c.rows()}});
  return c;
}

// Keeps each row's mass along the target, and counts neighbours along the given.
ArrayXXf Smooth(const ArrayXXf& counts, Index second, Bandwidths bandwidths) {
  const Index cells = counts.rows();
  MatrixXf along_target = Kernel(cells, bandwidths.target);
  if (bandwidths.reflect) {
    const ArrayXf image = Profile(2 * cells, bandwidths.target / 2).tail(2 * cells - 1);
    const ArrayXf both = image + image.reverse();
    for (Index j = 0; j < cells; ++j) along_target.col(j).array() += both.segment(j, cells);
  }
  along_target.array().rowwise() /= along_target.colwise().sum().array().eval();
  const Index first = counts.cols() / second;
  MatrixXf near =
      Product(MatrixXf::Map(counts.data(), cells * second, first), Kernel(first, bandwidths.given));
  near.resize(cells, counts.cols());  // The same values, in the same order.
  const MatrixXf along_second = Kernel(second, bandwidths.second);
  for (Index j = 0; second > 1 && j < first; ++j)
    near.middleCols(j * second, second) =
        Product(near.middleCols(j * second, second), along_second);
  return Product(along_target, near);
}

ArrayXXf LogConditional(const ArrayXXf& counts) {
  const auto cells = static_cast<float>(counts.rows());
  ArrayXXf logs = counts.max(0) * cells + kPriorRows;
  for (Index j = 0; j < logs.cols(); ++j) logs.col(j) /= counts.col(j).sum() + kPriorRows;
  kernels::BestSimd().log(logs.data(), logs.size());
  return logs;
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

ArrayXXf LogPlugIn(const ArrayXXf& counts, Index second, Bandwidths bandwidths) {
  return LogConditional(Smooth(counts, second, bandwidths));
}

ArrayXXf LogNormalFit(const ArrayXXf& counts, const ArrayXd& edges,
                      const std::vector<ArrayXd>& given_edges) {
  const Eigen::MatrixXd shares = counts.cast<double>().matrix() / counts.cast<double>().sum();
  const ArrayXd totals = shares.colwise().sum();
  const auto middles = [](const ArrayXd& e) {
    const Index cells = e.size() - 1;
    return ArrayXd((e.head(cells) - e[0] + (e.tail(cells) - e[0])) / 2 /
                   (e[cells] - e[0] + 1e-300));
  };
  const ArrayXd x = middles(edges);
  const Index second = counts.cols() / (given_edges[0].size() - 1);
  Eigen::MatrixX2d y = Eigen::MatrixX2d::Zero(counts.cols(), 2);
  y.col(0) = middles(given_edges[0]).transpose().replicate(second, 1).reshaped();
  if (second > 1) y.col(1) = middles(given_edges[1]).replicate(second, 1);
  y.rowwise() -= (totals.matrix().transpose() * y).eval();
  Eigen::Matrix2d gram = y.transpose() * totals.matrix().asDiagonal() * y;
  gram.diagonal().array() += 1e-6 * gram.diagonal().array() + 1e-12;
  const Eigen::VectorXd sums = shares.transpose() * x.matrix();
  const ArrayXd means = (y * (gram.inverse() * (y.transpose() * sums))).array() + sums.sum();

  Eigen::ArrayXXd squares(x.size(), means.size());
  for (Index j = 0; j < means.size(); ++j) squares.col(j) = (x - means[j]).square();
  const ArrayXd widths =
      (edges.tail(x.size()) - edges.head(x.size())) / (edges[x.size()] - edges[0] + 1e-300);
  const double variance = (squares * shares.array()).sum() + 1e-24;
  const ArrayXf offsets = ((widths + 1e-12) * static_cast<double>(x.size()) /
                           std::sqrt(2 * std::numbers::pi * variance))
                              .log()
                              .cast<float>();
  const ArrayXXf logs = (squares / (-2 * variance)).max(-1e6).cast<float>().colwise() + offsets;
  ArrayXXf beyond = 1 + (-5 - logs).max(0);
  kernels::BestSimd().log(beyond.data(), beyond.size());
  return logs.max(-5) - beyond;
}

Trend FitTrend(const ArrayXXf& counts, Index second, float bandwidth) {
  const auto midpoints = [](Index cells) {
    const double half = 0.5 / static_cast<double>(cells);
    return ArrayXd(ArrayXd::LinSpaced(cells, half, 1 - half));
  };
  const Eigen::MatrixXd mass = counts.cast<double>();
  const ArrayXd u = midpoints(counts.rows());
  const Index first = counts.cols() / second;
  Eigen::MatrixX2d v(counts.cols(), 2);
  v << midpoints(first).transpose().replicate(second, 1).reshaped(),
      midpoints(second).replicate(first, 1);
  const ArrayXd rows = mass.colwise().sum();
  const ArrayXd sums = mass.transpose() * u.matrix();
  // The small constant lets a region without rows borrow from all of them.
  const auto weights = [&](float scale) {
    const MatrixXf outer = Kernel(first, scale * bandwidth);
    const MatrixXf inner = Kernel(second, scale * bandwidth);
    MatrixXf product(counts.cols(), counts.cols());
    for (Index i = 0; i < first; ++i) {
      for (Index j = 0; j < first; ++j)
        product.block(i * second, j * second, second, second) = outer(i, j) * inner;
    }
    return Eigen::MatrixXd(product.cast<double>().array() + 1e-4);
  };

  Trend trend{ArrayXd(v.rows()), ArrayXd(v.rows())};
  const Eigen::MatrixXd near = weights(1);
  ArrayXd deviations(v.rows());
  for (Index j = 0; j < v.rows(); ++j) {
    const ArrayXd w = near.col(j).array() / (near.col(j).array() * rows).sum();
    const double mean_u = (w * sums).sum();
    const Eigen::MatrixX2d offsets = v.rowwise() - (w * rows).matrix().transpose() * v;
    const Eigen::Matrix2d variance =
        offsets.transpose().lazyProduct((w * rows).matrix().asDiagonal() * offsets) +
        0.02 * bandwidth * bandwidth * Eigen::Matrix2d::Identity();
    const Eigen::Vector2d slope =
        variance.inverse() * (offsets.transpose() * (w * (sums - rows * mean_u)).matrix());
    trend.centre[j] = std::clamp(mean_u + offsets.row(j).dot(slope), u[0], u[u.size() - 1]);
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
    ArrayXd stretched = (z.abs() + (z.square() + 1).sqrt()).log();
    stretched *= z.sign();
    edges_.col(j) = ((stretched / kReach).max(-1).min(1) + 1) * (kAlignedCells / 2.0);
    ForOverlaps(edges_.col(j), [&](Index i, Index k, double length) {
      counts_(k, j) +=
          counts(i, j) * static_cast<float>(length / (edges_(i + 1, j) - edges_(i, j)));
    });
  }
}

ArrayXXf Aligned::LogPlugIn(Index second, Bandwidths bandwidths) const {
  const ArrayXXf smooth = Smooth(counts_, second, bandwidths);
  ArrayXXf counts = ArrayXXf::Zero(edges_.rows() - 1, edges_.cols());
  for (Index j = 0; j < counts.cols(); ++j) {
    ForOverlaps(edges_.col(j), [&](Index i, Index k, double length) {
      counts(i, j) += smooth(k, j) * static_cast<float>(length);
    });
  }
  return LogConditional(counts);
}

}  // namespace condop::estimator
