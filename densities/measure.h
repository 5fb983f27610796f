// Discrete probability measures, mu = sum_j a_j delta(z_j): the tokens of the graph paper.
#pragma once

#include <Eigen/Core>
#include <functional>

#include "densities/grid.h"

namespace condop::densities {

class Measure {
 public:
  // Points are finite columns. Weights are not negative, and are normalised here.
  Measure(Eigen::MatrixXd points, const Eigen::ArrayXd& weights);
  // The empirical measure, with equal weights.
  explicit Measure(const Eigen::MatrixXd& points);
  // The normalised volume, by the grid's quadrature.
  explicit Measure(const Grid& grid);

  [[nodiscard]] const Eigen::MatrixXd& points() const { return points_; }
  [[nodiscard]] const Eigen::ArrayXd& weights() const { return weights_; }
  [[nodiscard]] Index dimension() const { return points_.rows(); }
  [[nodiscard]] Index size() const { return points_.cols(); }

 private:
  Eigen::MatrixXd points_;
  Eigen::ArrayXd weights_;
};

using PointMap = std::function<Eigen::VectorXd(const Eigen::VectorXd&)>;

// f at each column. Refuses results of unequal sizes.
[[nodiscard]] Eigen::MatrixXd MapPoints(const Eigen::MatrixXd& points, const PointMap& f);

// f # mu: the points move, and keep their weights.
[[nodiscard]] Measure PushForward(const Measure& mu, const PointMap& f);

}  // namespace condop::densities
