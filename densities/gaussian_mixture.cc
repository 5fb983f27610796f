#include "densities/gaussian_mixture.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <numbers>

#include "base/error.h"

namespace condop::densities {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;

void CheckDomain(const GaussianMixture& mixture, const Domain& domain) {
  Require(domain.target.dimension() + domain.given.dimension() == mixture.dimension(),
          "the grid has {} + {} axes, but the mixture has dimension {}", domain.target.dimension(),
          domain.given.dimension(), mixture.dimension());
}

}  // namespace

GaussianMixture::GaussianMixture(const ArrayXd& weights, std::vector<Gaussian> parts)
    : parts_(std::move(parts)) {
  Require(!parts_.empty() && weights.size() == std::ssize(parts_),
          "a mixture needs one weight for each part, and at least one part");
  Require(weights.allFinite() && (weights >= 0).all() && weights.sum() > 0,
          "a mixture's weights must be finite, not negative, and not all zero");
  log_weights_ = ExactLog(weights / weights.sum());
  for (const auto& [mean, covariance] : parts_) {
    const Index d = dimension();
    Require(d > 0 && mean.size() == d && covariance.rows() == d && covariance.cols() == d,
            "part {} of the mixture does not have dimension {}", roots_.size(), d);
    const Eigen::LLT<MatrixXd> cholesky(covariance);
    Require(mean.allFinite() && covariance.allFinite() &&
                covariance.isApprox(covariance.transpose()) && cholesky.info() == Eigen::Success,
            "part {} needs a finite mean and a symmetric, positive definite covariance",
            roots_.size());
    roots_.emplace_back(cholesky.matrixL());
  }
}

ArrayXd GaussianMixture::weights() const { return ExactExp(log_weights_); }

Eigen::ArrayXXd GaussianMixture::LogTerms(const MatrixXd& points) const {
  Require(points.rows() == dimension() && points.allFinite(),
          "points must be finite columns of {} coordinates", dimension());
  const double constant = static_cast<double>(dimension()) * std::log(2 * std::numbers::pi) / 2;
  Eigen::ArrayXXd terms(log_weights_.size(), points.cols());
  for (Index k = 0; k < terms.rows(); ++k) {
    MatrixXd z = points.colwise() - parts_[k].mean;
    roots_[k].triangularView<Eigen::Lower>().solveInPlace(z);
    terms.row(k) = log_weights_[k] - constant - roots_[k].diagonal().array().log().sum() -
                   z.colwise().squaredNorm().array() / 2;
  }
  return terms;
}

ArrayXd GaussianMixture::LogDensity(const MatrixXd& points) const {
  const Eigen::ArrayXXd terms = LogTerms(points);
  const ArrayXd ones = ArrayXd::Ones(terms.rows());
  return ArrayXd::NullaryExpr(points.cols(),
                              [&](Index i) { return LogSumExp(terms.col(i), ones); });
}

ArrayXd GaussianMixture::Density(const MatrixXd& points) const {
  return ExactExp(LogDensity(points));
}

MatrixXd GaussianMixture::Sample(Index count, Random& random) const {
  Require(count >= 0, "cannot draw {} samples", count);
  const ArrayXd shares = weights();
  MatrixXd samples(dimension(), count);
  Eigen::VectorXd noise(dimension());
  for (auto sample : samples.colwise()) {
    const int k = random.Pick({shares.data(), parts_.size()});
    for (double& value : noise) value = random.Normal();
    sample = parts_[k].mean + roots_[k].lazyProduct(noise);
  }
  return samples;
}

GaussianMixture GaussianMixture::GivenMarginal(Index count) const {
  Require(count > 0 && count < dimension(), "the given must have from 1 to {} coordinates, not {}",
          dimension() - 1, count);
  std::vector<Gaussian> parts;
  parts.reserve(parts_.size());
  for (const auto& [mean, covariance] : parts_) {
    parts.push_back({mean.tail(count), covariance.bottomRightCorner(count, count)});
  }
  return {weights(), std::move(parts)};
}

GaussianMixture GaussianMixture::Conditional(const Eigen::VectorXd& given) const {
  const Index r = given.size();
  const Index m = dimension() - r;
  const GaussianMixture marginal = GivenMarginal(r);
  const ArrayXd evidence = marginal.LogTerms(given).col(0);
  Require(std::isfinite(evidence.maxCoeff()), "the given value is too far out to condition on");

  std::vector<Gaussian> parts;
  for (std::size_t k = 0; k < parts_.size(); ++k) {
    const auto& [mean, covariance] = parts_[k];
    MatrixXd white(r, m + 1);
    white << covariance.bottomLeftCorner(r, m), given - mean.tail(r);
    marginal.roots_[k].triangularView<Eigen::Lower>().solveInPlace(white);
    const MatrixXd products = white.leftCols(m).transpose() * white;
    const MatrixXd remaining = covariance.topLeftCorner(m, m) - products.leftCols(m);
    parts.push_back({mean.head(m) + products.col(m), (remaining + remaining.transpose()) / 2});
  }
  const ArrayXd ones = ArrayXd::Ones(evidence.size());
  GaussianMixture conditional(ones, std::move(parts));
  // A part whose weight underflows can still dominate the tail of x.
  const ArrayXd relative = evidence - evidence.maxCoeff();
  conditional.log_weights_ = relative - LogSumExp(relative, ones);
  return conditional;
}

LogField LogJoint(const GaussianMixture& mixture, const Domain& domain) {
  CheckDomain(mixture, domain);
  LogField joint{domain, Eigen::ArrayXXd(domain.target.size(), domain.given.size())};
  MatrixXd points(mixture.dimension(), domain.target.size());
  points.topRows(domain.target.dimension()) = domain.target.Points();
  for (Index j = 0; j < domain.given.size(); ++j) {
    points.bottomRows(domain.given.dimension()).colwise() = domain.given.Point(j);
    joint.values.col(j) = mixture.LogDensity(points);
  }
  return joint;
}

LogField LogKernel(const GaussianMixture& mixture, const Domain& domain) {
  LogField kernel = LogJoint(mixture, domain);
  kernel.values.rowwise() -=
      mixture.GivenMarginal(domain.given.dimension()).LogDensity(domain.given.Points()).transpose();
  return kernel;
}

GaussianMixture RandomPaperMixture(int parts, Random& random) {
  Require(parts > 0, "a mixture needs at least one part");
  ArrayXd weights(parts);
  std::vector<Gaussian> gaussians;
  for (double& weight : weights) {
    weight = -std::log(random.Uniform());
    const Eigen::Vector2d mean{random.Uniform(-3, 3), random.Uniform(-3, 3)};
    const Eigen::Vector2d sigma{random.Uniform(0.3, 1.2), random.Uniform(0.3, 1.2)};
    const double cross = random.Uniform(-0.7, 0.7) * sigma.prod();
    gaussians.push_back(
        {mean, Eigen::Matrix2d{{sigma.x() * sigma.x(), cross}, {cross, sigma.y() * sigma.y()}}});
  }
  return {weights, std::move(gaussians)};
}

}  // namespace condop::densities
