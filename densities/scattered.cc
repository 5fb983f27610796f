#include "densities/scattered.h"

#include <Eigen/LU>
#include <algorithm>
#include <numeric>
#include <vector>

#include "base/error.h"

namespace condop::densities {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

void Check(const MatrixXd& points, const VectorXd& values, const MatrixXd& at) {
  Require(points.cols() == values.size() && points.rows() == at.rows(),
          "interpolation needs a value for each point, and queries of the same dimension");
}

}  // namespace

VectorXd InterpolateCubic(const MatrixXd& points, const VectorXd& values, const MatrixXd& at) {
  Check(points, values, at);
  const Index n = points.cols();
  const Index affine = points.rows() + 1;
  RequireWithin("the number of points", n, affine, 8192);
  const auto row = [&](const auto& z) {
    VectorXd terms = VectorXd::Zero(n + affine);
    terms << (points.colwise() - z).colwise().norm().array().cube().transpose(), 1, z;
    return terms;
  };
  MatrixXd system = MatrixXd::Zero(n + affine, n + affine);
  for (Index j = 0; j < n; ++j) system.col(j) = row(points.col(j));
  system.topRightCorner(n, affine) = system.bottomLeftCorner(affine, n).transpose();
  VectorXd right = VectorXd::Zero(n + affine);
  right.head(n) = values;
  const VectorXd coefficients = system.partialPivLu().solve(right);
  Require(coefficients.allFinite(), "the points repeat, or lie in one hyperplane");
  return VectorXd::NullaryExpr(at.cols(),
                               [&](Index i) { return row(at.col(i)).dot(coefficients); });
}

VectorXd InterpolateNearest(const MatrixXd& points, const VectorXd& values, const MatrixXd& at,
                            int count) {
  Check(points, values, at);
  RequireWithin("the number of neighbours", count, 1, points.cols());
  std::vector<Index> order(points.cols());
  std::ranges::iota(order, 0);
  return VectorXd::NullaryExpr(at.cols(), [&](Index i) {
    const Eigen::ArrayXd squares = (points.colwise() - at.col(i)).colwise().squaredNorm();
    std::ranges::partial_sort(order, order.begin() + count, {},
                              [&](Index j) { return squares[j]; });
    if (squares[order[0]] == 0) return values[order[0]];
    const std::vector nearest(order.begin(), order.begin() + count);
    const Eigen::ArrayXd weights = squares[order[0]] / squares(nearest);
    return (weights * values(nearest).array()).sum() / weights.sum();
  });
}

}  // namespace condop::densities
