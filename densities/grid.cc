#include "densities/grid.h"

#include <algorithm>
#include <boost/math/special_functions/legendre.hpp>
#include <cmath>
#include <limits>

#include "base/error.h"

namespace condop::densities {
namespace {

constexpr Index kMaxNodes = Index{1} << 30;

void CheckRange(double lower, double upper, Index count, Index fewest) {
  Require(lower < upper && std::isfinite(upper - lower),
          "the range [{}, {}] must be finite, with its lower end first", lower, upper);
  Require(count >= fewest && count <= kMaxNodes, "an axis needs from {} to {} nodes, not {}",
          fewest, kMaxNodes, count);
}

}  // namespace

Axis Axis::Trapezoid(Eigen::ArrayXd nodes) {
  const Index gaps = nodes.size() - 1;
  Require(gaps >= 1, "the trapezoid rule needs at least 2 nodes");
  const Eigen::ArrayXd halves = (nodes.tail(gaps) - nodes.head(gaps)) / 2;
  Eigen::ArrayXd weights = Eigen::ArrayXd::Zero(gaps + 1);
  weights.head(gaps) += halves;
  weights.tail(gaps) += halves;
  return {std::move(nodes), std::move(weights)};
}

Axis Axis::Trapezoid(double lower, double upper, Index count) {
  CheckRange(lower, upper, count, 2);
  return Trapezoid(Eigen::ArrayXd::NullaryExpr(count, [&](Index i) {
    return std::lerp(lower, upper, static_cast<double>(i) / static_cast<double>(count - 1));
  }));
}

Axis Axis::Midpoint(double lower, double upper, Index count) {
  CheckRange(lower, upper, count, 1);
  const double step = (upper - lower) / static_cast<double>(count);
  return {Eigen::ArrayXd::LinSpaced(count, lower + step / 2, upper - step / 2),
          Eigen::ArrayXd::Constant(count, step)};
}

Axis Axis::GaussLegendre(double lower, double upper, Index count) {
  CheckRange(lower, upper, count, 1);
  Require(count <= 4096, "the Gauss-Legendre rule takes at most 4096 nodes, not {}", count);
  const int degree = static_cast<int>(count);
  const double half = (upper - lower) / 2;
  Axis axis{Eigen::ArrayXd(count), Eigen::ArrayXd(count)};
  Index above = count / 2;
  for (const double zero : boost::math::legendre_p_zeros<double>(degree)) {
    const Index below = count - 1 - above;
    const double slope = boost::math::legendre_p_prime(degree, zero);
    axis.nodes[below] = lower + half * (1 - zero);
    axis.nodes[above] = lower + half * (1 + zero);
    axis.weights[below] = axis.weights[above] = 2 * half / ((1 - zero * zero) * slope * slope);
    ++above;
  }
  return axis;
}

double Axis::Overhang() const {
  const double overhang = (weights.sum() - (nodes[nodes.size() - 1] - nodes[0])) / 2;
  return overhang > 1e-6 * weights.minCoeff() ? overhang : 0;
}

Grid::Grid(std::vector<Axis> axes) : axes_(std::move(axes)), weights_(Eigen::ArrayXd::Ones(1)) {
  Require(!axes_.empty(), "a grid needs at least one axis");
  for (const auto& [nodes, weights] : axes_) {
    const Index count = nodes.size();
    Require(count >= 1 && weights.size() == count, "an axis needs one weight for each node");
    Require(nodes.allFinite() && (nodes.tail(count - 1) > nodes.head(count - 1)).all(),
            "an axis's nodes must be finite and increase strictly");
    Require(weights.allFinite() && (weights > 0).all(), "quadrature weights must be positive");
    Require(count <= kMaxNodes / size(), "a grid may have at most {} nodes", kMaxNodes);
    weights_ = (weights.matrix() * weights_.matrix().transpose()).reshaped().eval();
  }
}

Grid::Grid(const Axis& axis, int dimension)
    : Grid(std::vector<Axis>(std::max(dimension, 0), axis)) {}

Eigen::VectorXd Grid::Point(Index node) const {
  Eigen::VectorXd point(dimension());
  for (Index a = dimension() - 1; a >= 0; --a) {
    point[a] = axes_[a].nodes[node % axes_[a].nodes.size()];
    node /= axes_[a].nodes.size();
  }
  return point;
}

Eigen::MatrixXd Grid::Points() const {
  Eigen::MatrixXd points(dimension(), size());
  for (Index node = 0; node < size(); ++node) points.col(node) = Point(node);
  return points;
}

std::vector<Corner> Grid::Corners(const Eigen::VectorXd& point) const {
  Require(point.size() == dimension(), "the point has {} coordinates, but the grid has {} axes",
          point.size(), dimension());
  std::vector<Corner> corners = {{0, 1}};
  for (Index a = 0; a < dimension(); ++a) {
    const Eigen::ArrayXd& nodes = axes_[a].nodes;
    const Index last = nodes.size() - 1;
    // A typed 0.3 means the node computed as 0.30000000000000004.
    const double slack = 4 * std::numeric_limits<double>::epsilon() *
                         std::max(std::abs(nodes[0]), std::abs(nodes[last]));
    const double x = point[a];
    Require(x >= nodes[0] - slack && x <= nodes[last] + slack,
            "{} lies outside the grid, which runs from {} to {}", x, nodes[0], nodes[last]);
    const Index above =
        std::min(last, std::lower_bound(nodes.begin(), nodes.end(), x - slack) - nodes.begin());
    const bool on_node = above == 0 || nodes[above] <= x + slack;
    const double share = on_node ? 1 : (x - nodes[above - 1]) / (nodes[above] - nodes[above - 1]);
    std::vector<Corner> next;
    for (const Corner& corner : corners) {
      const Index node = corner.node * nodes.size() + above;
      if (!on_node) next.push_back({node - 1, corner.share * (1 - share)});
      next.push_back({node, corner.share * share});
    }
    corners = std::move(next);
  }
  return corners;
}

bool Grid::operator==(const Grid& other) const {
  return std::ranges::equal(axes_, other.axes_, [](const Axis& a, const Axis& b) {
    return std::ranges::equal(a.nodes, b.nodes) && std::ranges::equal(a.weights, b.weights);
  });
}

Grid Product(const Grid& first, const Grid& second) {
  std::vector<Axis> axes = first.axes();
  axes.insert(axes.end(), second.axes().begin(), second.axes().end());
  return Grid(std::move(axes));
}

}  // namespace condop::densities
