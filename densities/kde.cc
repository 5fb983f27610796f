#include "densities/kde.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "densities/convolve.h"

namespace condop::densities {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;

void CheckSamples(const MatrixXd& samples, Index fewest) {
  Require(samples.rows() > 0 && samples.cols() >= fewest && samples.allFinite(),
          "a kernel estimate needs at least {} samples, all finite", fewest);
}

// The axis's nodes, then more on each side: even ones as far as the kernel reaches, and one at
// the farthest sample, which is all that remote samples need.
Axis Extended(const Axis& axis, double least, double most, double bandwidth) {
  std::vector<double> nodes(axis.nodes.begin(), axis.nodes.end());
  const double step = std::max(axis.weights.mean(), bandwidth / 8);
  const auto extend = [&](double edge, double extreme, double side) {
    const double distance = side * (extreme - edge);
    for (int k = 1; k * step < std::min(distance, 10 * bandwidth + step); ++k) {
      nodes.push_back(edge + side * k * step);
    }
    if (distance > 0) nodes.push_back(extreme);
  };
  extend(axis.nodes[0], least, -1);
  extend(axis.nodes[axis.nodes.size() - 1], most, 1);
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return {ArrayXd::Map(nodes.data(), std::ssize(nodes)), ArrayXd::Ones(std::ssize(nodes))};
}

Eigen::ArrayXXd LogGaussian(const ArrayXd& from, const ArrayXd& to, double bandwidth) {
  const Eigen::ArrayXXd z = (from.replicate(1, to.size()).rowwise() - to.transpose()) / bandwidth;
  return -z.square() / 2 - std::log(bandwidth * std::sqrt(2 * std::numbers::pi));
}

}  // namespace

MatrixXd SilvermanCovariance(const MatrixXd& samples) {
  CheckSamples(samples, 2);
  const auto d = static_cast<double>(samples.rows());
  const auto n = static_cast<double>(samples.cols());
  const MatrixXd centred = samples.colwise() - samples.rowwise().mean();
  return centred * centred.transpose() / (n - 1) * std::pow(4 / ((d + 2) * n), 2 / (d + 4));
}

ArrayXd SilvermanBandwidths(const MatrixXd& samples) {
  return SilvermanCovariance(samples).diagonal().cwiseSqrt();
}

GaussianMixture Kde(const MatrixXd& samples, const MatrixXd& covariance) {
  CheckSamples(samples, 1);
  std::vector<Gaussian> parts;
  for (const auto& sample : samples.colwise()) parts.push_back({sample, covariance});
  return WithContext("the kernel",
                     [&] { return GaussianMixture(ArrayXd::Ones(samples.cols()), parts); });
}

LogField LogKde(const MatrixXd& samples, const MatrixXd& covariance, const Domain& domain) {
  CheckSamples(samples, 1);
  const Eigen::VectorXd origin = Eigen::VectorXd::Zero(samples.rows());
  const double log_peak = Kde(origin, covariance).LogDensity(origin)[0];
  MatrixXd points = Product(domain.target, domain.given).Points();
  Require(points.rows() == samples.rows(), "the samples must have {} coordinates, as the grid has",
          points.rows());
  const Eigen::LLT<MatrixXd> root(covariance);
  const Eigen::ArrayXXd white = root.matrixL().solve(samples).transpose();
  root.matrixL().solveInPlace(points);

  ArrayXd logs(points.cols());
  ArrayXd squares(white.rows());
  for (Index i = 0; i < points.cols(); ++i) {
    squares = (white.col(0) - points(0, i)).square();
    for (Index a = 1; a < white.cols(); ++a) squares += (white.col(a) - points(a, i)).square();
    const double nearest = squares.minCoeff();
    double sum = 0;
    for (const double square : squares) {
      if (square < nearest + 74) sum += std::exp((nearest - square) / 2);
    }
    logs[i] = log_peak - nearest / 2 + std::log(sum / static_cast<double>(white.rows()));
  }
  return {domain, logs.reshaped(domain.given.size(), domain.target.size()).transpose()};
}

LogField LogBinnedKde(const MatrixXd& samples, const ArrayXd& bandwidths, const Domain& domain) {
  CheckSamples(samples, 1);
  const std::vector<Axis> axes = Product(domain.target, domain.given).axes();
  Require(samples.rows() == std::ssize(axes) && bandwidths.size() == samples.rows(),
          "the samples and the bandwidths must have {} coordinates, as the grid has", axes.size());
  Require(bandwidths.allFinite() && (bandwidths > 0).all(), "bandwidths must be positive");

  std::vector<Axis> extended;
  for (Index a = 0; a < samples.rows(); ++a) {
    extended.push_back(
        Extended(axes[a], samples.row(a).minCoeff(), samples.row(a).maxCoeff(), bandwidths[a]));
  }
  const Grid bins(extended);
  ArrayXd mass = ArrayXd::Zero(bins.size());
  for (const auto& sample : samples.colwise()) {
    for (const auto [node, share] : bins.Corners(sample)) mass[node] += share;
  }

  std::vector<Eigen::ArrayXXd> kernels;
  for (Index a = 0; a < samples.rows(); ++a) {
    kernels.push_back(LogGaussian(extended[a].nodes, axes[a].nodes, bandwidths[a]));
  }
  const ArrayXd logs = LogConvolve(ExactLog(mass / mass.sum()), kernels);
  return {domain, logs.reshaped(domain.given.size(), domain.target.size()).transpose()};
}

}  // namespace condop::densities
