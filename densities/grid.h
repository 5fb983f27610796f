// Tensor grids with positive quadrature weights, on which integrals become sums:
//
//   integral of f = sum_i w_i f(x_i).
#pragma once

#include <Eigen/Core>
#include <vector>

namespace condop::densities {

using Eigen::Index;

struct Axis {
  Eigen::ArrayXd nodes;    // Strictly increasing.
  Eigen::ArrayXd weights;  // Positive.

  // The trapezoid rule on any nodes, or on even ones that include both ends.
  [[nodiscard]] static Axis Trapezoid(Eigen::ArrayXd nodes);
  [[nodiscard]] static Axis Trapezoid(double lower, double upper, Index count);
  [[nodiscard]] static Axis Midpoint(double lower, double upper, Index count);
  // Exact for polynomials of degree under 2 * count.
  [[nodiscard]] static Axis GaussLegendre(double lower, double upper, Index count);

  // How far the interval reaches past each outer node: 0 for a rule that includes its ends.
  [[nodiscard]] double Overhang() const;
};

// A node and its share of a multilinear interpolant.
struct Corner {
  Index node;
  double share;
};

// The product of its axes. Nodes are numbered in C order: the last axis runs fastest.
class Grid {
 public:
  explicit Grid(std::vector<Axis> axes);
  // The same axis in each of `dimension` directions.
  explicit Grid(const Axis& axis, int dimension = 1);

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] Index dimension() const { return std::ssize(axes_); }
  [[nodiscard]] Index size() const { return weights_.size(); }
  [[nodiscard]] const Eigen::ArrayXd& weights() const { return weights_; }
  [[nodiscard]] double Volume() const { return weights_.sum(); }

  [[nodiscard]] Eigen::VectorXd Point(Index node) const;
  // A column for each node.
  [[nodiscard]] Eigen::MatrixXd Points() const;
  // The corners around `point` that have a positive share. Refuses a point outside the nodes.
  [[nodiscard]] std::vector<Corner> Corners(const Eigen::VectorXd& point) const;

  bool operator==(const Grid& other) const;

 private:
  std::vector<Axis> axes_;
  Eigen::ArrayXd weights_;
};

// The axes of `first`, then those of `second`.
[[nodiscard]] Grid Product(const Grid& first, const Grid& second);

}  // namespace condop::densities
