#include "operators/mollify.h"

#include <cmath>
#include <numbers>

#include "base/error.h"
#include "densities/convolve.h"
#include "densities/marginals.h"

namespace condop::operators {
namespace {

using densities::Field;
using densities::Grid;
using densities::LogField;
using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;

constexpr double kRootTwoPi = std::numbers::sqrt2 / std::numbers::inv_sqrtpi;

// The integrals from z >= 0 to infinity of phi(t) and of (t - z) phi(t), each over phi(z).
Eigen::Array2d Tails(double z) {
  if (z < 25) {
    const double mills = std::erfc(z / std::numbers::sqrt2) * std::exp(z * z / 2) * kRootTwoPi / 2;
    return {mills, 1 - z * mills};
  }
  const double s = 1 / (z * z);
  const double ramp = s * (1 - 3 * s * (1 - 5 * s * (1 - 7 * s * (1 - 9 * s))));
  return {(1 - ramp) / z, ramp};
}

// The logs of the weights that the Gaussian gives to the near and the far end of a linear piece,
// which spans [a, a + h] standard deviations.
Eigen::Array2d LogPiece(double a, double h) {
  const double log_phi = -a * a / 2 - std::log(kRootTwoPi);
  if (h * (1 + a) < 1e-3) {
    // Too short for the differences below, which would cancel.
    return log_phi + std::log(h / 2) - h * Eigen::Array2d(a / 3 + h / 12, 2 * a / 3 + h / 4);
  }
  const Eigen::Array2d start = Tails(a);
  const Eigen::Array2d end = Tails(a + h) * std::exp(-h * (a + h / 2));
  const double far = (start[1] - end[1]) / h - end[0];
  return {log_phi + std::log(start[0] - end[0] - far), log_phi + std::log(far)};
}

// [k, i]: the log of the weight of node k in the convolution at node i.
ArrayXXd LogKernel(const densities::Axis& axis, double variance) {
  const Index nodes = axis.nodes.size();
  const double sigma = std::sqrt(variance);
  const double overhang = axis.Overhang();
  ArrayXXd kernel = ArrayXXd::Constant(nodes, nodes, -HUGE_VAL);
  for (Index i = 0; i < nodes; ++i) {
    const auto add = [&](Index near, Index far, double length) {
      const Eigen::Array2d logs =
          LogPiece(std::abs(axis.nodes[near] - axis.nodes[i]) / sigma, length / sigma);
      for (const auto& [k, term] : {std::pair{near, logs[0]}, {far, logs[1]}}) {
        const auto [low, high] = std::minmax({kernel(k, i), term});
        kernel(k, i) = high + std::log1p(std::exp(low - high));
      }
    };
    for (Index k = 0; k + 1 < nodes; ++k) {
      add(k < i ? k + 1 : k, k < i ? k : k + 1, axis.nodes[k + 1] - axis.nodes[k]);
    }
    if (overhang > 0) {
      add(0, 0, overhang);
      add(nodes - 1, nodes - 1, overhang);
    }
  }
  return kernel;
}

ArrayXd Smooth(const Grid& grid, ArrayXd logs, double variance) {
  Require(variance >= 1e-100 && variance <= 1e100,
          "the variance must be from 1e-100 to 1e100, not {}", variance);
  std::vector<ArrayXXd> kernels;
  for (const densities::Axis& axis : grid.axes()) {
    Require(axis.nodes.size() <= 8192, "mollifying takes at most 8192 nodes on an axis");
    kernels.push_back(LogKernel(axis, variance));
  }
  return densities::LogConvolve(std::move(logs), kernels);
}

}  // namespace

LogField Convolve(const Field& p, double variance) {
  const double mass = Mass(p);
  Require(mass > 0 && std::isfinite(mass), "cannot mollify a function of mass {}", mass);
  LogField logs = Log(p);
  logs.values.reshaped() =
      Smooth(Product(p.domain.given, p.domain.target), logs.values.reshaped(), variance);
  return logs;
}

LogField Mollify(const Field& p, double variance) {
  LogField smooth = Convolve(p, variance);
  smooth.values.colwise() -= Smooth(p.domain.target, ArrayXd::Zero(p.values.rows()), variance);
  smooth.values.rowwise() -=
      Smooth(p.domain.given, ArrayXd::Zero(p.values.cols()), variance).transpose();
  smooth.values -= LogMass(smooth);
  return smooth;
}

LogField MollifiedCondition(const Field& p, double variance) {
  LogField kernel = Convolve(p, variance);
  kernel.values.rowwise() -= Smooth(p.domain.given, LogGivenMarginal(Log(p)), variance).transpose();
  return kernel;
}

Field MixWithUniform(Field p, double share) {
  Require(share >= 0 && share <= 1, "the share must be from 0 to 1, not {}", share);
  p.values = (1 - share) * p.values + share / (p.domain.target.Volume() * p.domain.given.Volume());
  return p;
}

}  // namespace condop::operators
