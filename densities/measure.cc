#include "densities/measure.h"

#include "base/error.h"

namespace condop::densities {

Measure::Measure(Eigen::MatrixXd points, const Eigen::ArrayXd& weights)
    : points_(std::move(points)) {
  Require(points_.size() > 0 && points_.allFinite() && weights.size() == points_.cols(),
          "a measure needs at least one point, all finite, and a weight for each");
  Require(weights.allFinite() && (weights >= 0).all() && weights.maxCoeff() > 0,
          "a measure's weights must be finite, not negative, and not all zero");
  weights_ = weights / weights.maxCoeff();
  weights_ /= weights_.sum();
}

Measure::Measure(const Eigen::MatrixXd& points)
    : Measure(points, Eigen::ArrayXd::Ones(points.cols())) {}

Measure::Measure(const Grid& grid) : Measure(grid.Points(), grid.weights()) {}

Eigen::MatrixXd MapPoints(const Eigen::MatrixXd& points, const PointMap& f) {
  Eigen::MatrixXd images;
  for (Index j = 0; j < points.cols(); ++j) {
    const Eigen::VectorXd image = f(points.col(j));
    if (j == 0) images.resize(image.size(), points.cols());
    Require(image.size() == images.rows(), "the map gives {} values at one point and {} at another",
            images.rows(), image.size());
    images.col(j) = image;
  }
  return images;
}

Measure PushForward(const Measure& mu, const PointMap& f) {
  return {MapPoints(mu.points(), f), mu.weights()};
}

}  // namespace condop::densities
