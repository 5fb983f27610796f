#include "operators/graph_measure.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/error.h"

namespace condop::operators {
namespace {

using densities::Axis;
using densities::Measure;
using Eigen::Index;
using Eigen::MatrixXd;

// Of the unit ball, by dimension.
constexpr std::array kBallVolume = {1.0, 2.0, std::numbers::pi, 4 * std::numbers::pi / 3};

const Axis& Rule() {
  static const Axis rule = Axis::GaussLegendre(0, 1, 64);
  return rule;
}

double Bump(double square) { return square < 1 ? std::exp(-1 / (1 - square)) : 0; }

double BumpMass(Index d) {
  const auto& [r, weights] = Rule();
  return kBallVolume[d] * static_cast<double>(d) *
         (weights * r.pow(d - 1) * r.square().unaryExpr(&Bump)).sum();
}

// sum_j a_j y_j profile(|x - x_j|^2 / radius^2) / radius^d, for a profile that is 0 from 1 on.
template <class Profile>
MatrixXd Smooth(const GraphMeasure& mu, double radius, const MatrixXd& at, const Profile& profile) {
  const MatrixXd& x = mu.nodes().points();
  Require(radius > 0 && std::isfinite(radius), "the radius must be positive, not {}", radius);
  Require(at.rows() == x.rows() && at.allFinite(), "points must be finite, with {} coordinates",
          x.rows());
  // Sorted along one axis, only a slab of the nodes can be in reach.
  const auto first = [&](Index j) { return x(0, j); };
  std::vector<Index> order(x.cols());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, first);
  const MatrixXd masses = mu.Masses() / std::pow(radius, x.rows());
  MatrixXd sums = MatrixXd::Zero(masses.rows(), at.cols());
  for (Index i = 0; i < at.cols(); ++i) {
    for (auto j = std::ranges::lower_bound(order, at(0, i) - radius, {}, first);
         j != order.end() && first(*j) < at(0, i) + radius; ++j)
      sums.col(i) += profile(((x.col(*j) - at.col(i)) / radius).squaredNorm()) * masses.col(*j);
  }
  return sums;
}

}  // namespace

GraphMeasure::GraphMeasure(Measure nodes, MatrixXd values)
    : nodes_(std::move(nodes)), values_(std::move(values)) {
  const auto x = nodes_.points().array();
  Require(x.rows() <= 3 && (x >= 0 && x <= 1).all(),
          "a graph's nodes must lie in the unit cube of 1 to 3 dimensions");
  Require(values_.cols() == x.cols() && values_.allFinite(),
          "a graph needs a finite value at each of its {} nodes", x.cols());
}

GraphMeasure::GraphMeasure(const Measure& nodes, const densities::PointMap& h)
    : GraphMeasure(nodes, densities::MapPoints(nodes.points(), h)) {}

MatrixXd GraphMeasure::Masses() const { return values_ * nodes_.weights().matrix().asDiagonal(); }

Measure GraphMeasure::Joint() const {
  MatrixXd pairs(nodes_.dimension() + values_.rows(), nodes_.size());
  pairs << nodes_.points(), values_;
  return {std::move(pairs), nodes_.weights()};
}

GraphMeasure Diracs(const MatrixXd& points, const MatrixXd& charges) {
  return {Measure(points), MatrixXd(charges * points.cols())};
}

MatrixXd LeftInverse(const GraphMeasure& mu, double radius, const MatrixXd& at) {
  return Smooth(mu, radius, at, [](double square) { return square < 1 ? 1.0 : 0.0; }) /
         kBallVolume[mu.nodes().dimension()];
}

MatrixXd MollifiedInverse(const GraphMeasure& mu, double eps, const MatrixXd& at) {
  return Smooth(mu, eps, at, Bump) / BumpMass(mu.nodes().dimension());
}

double CutOff(const Eigen::VectorXd& x, double tau) {
  Require(tau > 0, "tau must be positive, not {}", tau);
  RequireWithin("the dimension", x.size(), 1, 3);
  // The part of the bump's cube, in units of tau, that lies over 3 tau inside.
  const Eigen::ArrayXd lower = (3 - x.array() / tau).max(-1);
  const Eigen::ArrayXd upper = ((1 - x.array()) / tau - 3).min(1);
  if (!(lower < upper).all()) return 0;
  if ((lower == -1 && upper == 1).all()) return 1;
  Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(1);
  Eigen::VectorXd weights = Eigen::VectorXd::Ones(1);
  for (Index a = 0; a < x.size(); ++a) {
    const Eigen::ArrayXd t = lower[a] + (upper[a] - lower[a]) * Rule().nodes;
    squares = (squares.replicate(1, t.size()).rowwise() + t.square().transpose()).reshaped().eval();
    weights =
        (weights * (upper[a] - lower[a]) * Rule().weights.matrix().transpose()).reshaped().eval();
  }
  return std::min(1.0, weights.dot(squares.unaryExpr(&Bump).matrix()) / BumpMass(x.size()));
}

MatrixXd Regularise(const GraphMeasure& h, double tau, const MatrixXd& at) {
  MatrixXd values = h.values();
  for (Index j = 0; j < values.cols(); ++j) values.col(j) *= CutOff(h.nodes().points().col(j), tau);
  return MollifiedInverse({h.nodes(), std::move(values)}, tau, at);
}

}  // namespace condop::operators
