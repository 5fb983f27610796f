#include "densities/sobolev.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/error.h"

namespace condop::densities {

using Eigen::MatrixXd;
using std::numbers::pi;

SineBasis::SineBasis(int dimension, Index count) {
  RequireWithin("the dimension", dimension, 1, 3);
  RequireWithin("the number of sine functions", count, 1, 1 << 22);
  // A cube of side n holds enough indices, so none that is needed is longer than its diagonal.
  const double n = std::ceil(std::pow(count, 1.0 / dimension));
  const double side = std::ceil(n * std::sqrt(dimension)) + 1;
  const MatrixXd all =
      Grid(Axis::Trapezoid(1, side, std::lround(side)), dimension).Points().array().round();
  const Eigen::ArrayXd squares = all.colwise().squaredNorm();
  std::vector<Index> order(squares.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](Index k) { return squares[k]; });
  order.resize(count);
  indices_ = all(Eigen::placeholders::all, order).transpose();
  eigenvalues_ = pi * pi * squares(order);
}

Eigen::VectorXd SineBasis::At(const Eigen::VectorXd& point) const {
  Require(point.size() == indices_.cols() && (point.array() >= 0 && point.array() <= 1).all(),
          "points must lie in the unit cube of dimension {}", indices_.cols());
  Eigen::ArrayXd values = Eigen::ArrayXd::Ones(indices_.rows());
  for (Index a = 0; a < point.size(); ++a)
    values *= std::numbers::sqrt2 * (pi * point[a] * indices_.col(a)).sin();
  return values;
}

void SineBasis::Check(const MatrixXd& coefficients) const {
  Require(coefficients.cols() == indices_.rows(), "there are {} coefficients for {} functions",
          coefficients.cols(), indices_.rows());
}

MatrixXd SineBasis::Coefficients(const MatrixXd& points, const MatrixXd& masses) const {
  Require(points.cols() == masses.cols(), "there are {} masses for {} points", masses.cols(),
          points.cols());
  MatrixXd sums = MatrixXd::Zero(indices_.rows(), masses.rows());
  for (Index j = 0; j < points.cols(); ++j)
    sums.noalias() += At(points.col(j)) * masses.col(j).transpose();
  return sums.transpose();
}

MatrixXd SineBasis::Evaluate(const MatrixXd& coefficients, const MatrixXd& points) const {
  Check(coefficients);
  MatrixXd values(coefficients.rows(), points.cols());
  for (Index j = 0; j < points.cols(); ++j) values.col(j) = coefficients * At(points.col(j));
  return values;
}

double SineBasis::Norm(const MatrixXd& coefficients, double order) const {
  Check(coefficients);
  return (coefficients * eigenvalues_.pow(order / 2).matrix().asDiagonal()).norm();
}

}  // namespace condop::densities
