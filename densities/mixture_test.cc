#include <cmath>
#include <numbers>

#include "densities/gaussian_mixture.h"
#include "densities/kde.h"
#include "densities/marginals.h"
#include "densities/mixture_fit.h"
#include "densities/norms.h"
#include "densities/sample_statistics.h"
#include "tools/testing/testing.h"

namespace condop::densities {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using testing::Near;

Domain Square(double reach, Index nodes) {
  const Grid axis(Axis::Trapezoid(-reach, reach, nodes));
  return {axis, axis};
}

GaussianMixture Correlated(double rho) {
  return {Eigen::ArrayXd::Ones(1), {{VectorXd::Zero(2), MatrixXd{{1, rho}, {rho, 1}}}}};
}

TEST_CASE("A correlated Gaussian conditions to N(rho y, 1 - rho^2), at any distance") {
  CHECK(Correlated(0.6).Density(VectorXd::Zero(2))[0] == Near(1 / (1.6 * std::numbers::pi), 1e-15));
  for (const double y : {0.5, 1e6}) {
    const GaussianMixture conditional = Correlated(0.6).Conditional(VectorXd::Constant(1, y));
    CHECK(conditional.weights()[0] == 1);
    CHECK(conditional.parts()[0].mean[0] == Near(0.6 * y, 1e-9));
    CHECK(conditional.parts()[0].covariance(0, 0) == Near(0.64, 1e-14));
  }
  CHECK_REFUSES(Correlated(1.5), "positive definite");
}

TEST_CASE("Joint = conditional x marginal in five dimensions, also where all three underflow") {
  Random random{1};
  const auto normals = [&](Index rows, Index columns) {
    return MatrixXd(MatrixXd::NullaryExpr(rows, columns, [&] { return random.Normal(); }));
  };
  std::vector<Gaussian> parts;
  for (int k = 0; k < 3; ++k) {
    const MatrixXd root = normals(5, 8);
    parts.push_back({normals(5, 1), root * root.transpose()});
  }
  const GaussianMixture mixture(Eigen::Array3d(1, 2, 3), parts);
  for (const double reach : {1.0, 30.0, 1000.0}) {
    const VectorXd z = reach * normals(5, 1);
    const double product = mixture.Conditional(z.tail(2)).LogDensity(z.head(3))[0] +
                           mixture.GivenMarginal(2).LogDensity(z.tail(2))[0];
    CHECK(mixture.LogDensity(z)[0] == Near(product, 1e-11 * reach * reach));
  }
}

TEST_CASE("Samples have the mixture's moments") {
  Random random{2};
  const GaussianMixture mixture(
      Eigen::Array2d(1, 3),
      {{Eigen::Vector2d(4, 0), MatrixXd::Identity(2, 2)}, Correlated(0.6).parts()[0]});
  const MatrixXd samples = mixture.Sample(100000, random);
  // Each tolerance is about five standard errors.
  CHECK(samples.row(0).mean() == Near(1, 0.03));
  CHECK(samples.row(0).dot(samples.row(1)) / 100000 == Near(0.45, 0.035));
}

TEST_CASE("The paper's family keeps its ranges, and its kernels are finite on the whole box") {
  Random random{3};
  for (int trial = 0; trial < 40; ++trial) {
    const GaussianMixture mixture = RandomPaperMixture(trial % 2 == 0 ? 1 : 3, random);
    for (const auto& [mean, covariance] : mixture.parts()) {
      const Eigen::Array2d sigma = covariance.diagonal().cwiseSqrt();
      CHECK((mean.array().abs() < 3 && sigma > 0.3 && sigma < 1.2).all());
      CHECK(std::abs(covariance(0, 1)) < 0.7 * sigma.prod());
    }
    const LogField kernel =
        LogKernel(mixture, {Grid(Axis::Trapezoid(-40, 40, 801)), Grid(Axis::Trapezoid(-6, 6, 5))});
    CHECK(kernel.values.allFinite());
    CHECK(LogGivenMarginal(kernel).abs().maxCoeff() < 1e-9);
  }
}

TEST_CASE("The direct estimate matches SciPy's gaussian_kde with Silverman's rule") {
  const MatrixXd samples{{0, 1, 3, -2, 0.5}, {1, 0, 2, -1, 4}};
  const Eigen::ArrayXd logs =
      Kde(samples, SilvermanCovariance(samples)).LogDensity(MatrixXd{{0.5, 100}, {1, -50}});
  CHECK(logs[0] == Near(-3.365252754414254, 1e-12));
  CHECK(logs[1] == Near(-5847.527003595099, 1e-8));
  // 0.9 * (2 / 1.34) * 5^(-1/5).
  CHECK(RobustSilvermanBandwidth({{1, 2, 3, 4, 50}}) == Near(0.973585, 1e-6));
}

TEST_CASE("The binned estimate converges to the direct one at second order") {
  Random random{4};
  const MatrixXd samples = Correlated(0.5).Sample(150, random);
  const Eigen::ArrayXd bandwidths = SilvermanBandwidths(samples) * Eigen::Array2d(1, 1.5);
  const auto error = [&](Index nodes) {
    // The box cuts through the sample, so rows outside it must count.
    const Domain domain{Grid(Axis::Trapezoid(-1.5, 1.5, nodes)),
                        Grid(Axis::Trapezoid(-1, 2, nodes + 3))};
    return SupNorm(Exp(LogBinnedKde(samples, bandwidths, domain)) -
                   Exp(LogJoint(Kde(samples, bandwidths.square().matrix().asDiagonal()), domain)));
  };
  CHECK(error(64) < 3e-4);
  CHECK(error(16) / error(64) > 10);
  const LogField wide = LogBinnedKde(samples, bandwidths, Square(60, 64));
  CHECK(wide.values.allFinite());
  CHECK(wide.values.minCoeff() < -1000);
}

TEST_CASE("The fast direct estimate is the mixture of its kernels, far into the tails") {
  Random random{8};
  const Eigen::MatrixXd samples = RandomPaperMixture(2, random).Sample(60, random);
  const Eigen::MatrixXd covariance = SilvermanCovariance(samples);
  const Domain domain{Grid(Axis::Trapezoid(-40, 40, 9)), Grid(Axis::Trapezoid(-5, 3, 6))};
  const Eigen::ArrayXXd expected = LogJoint(Kde(samples, covariance), domain).values;
  CHECK((LogKde(samples, covariance, domain).values / expected - 1).abs().maxCoeff() < 1e-12);
}

TEST_CASE("Maximum likelihood gives one part the sample's moments, and finds two from afar") {
  Random random{9};
  const Eigen::Matrix2d unit = Eigen::Matrix2d::Identity();
  const GaussianMixture truth(Eigen::Array2d(0.3, 0.7),
                              {{Eigen::Vector2d(-2, 0), unit / 4}, {Eigen::Vector2d(1, 1), unit}});
  const Eigen::MatrixXd samples = truth.Sample(20000, random);
  const Gaussian one =
      FitMixture(samples, {Eigen::ArrayXd::Ones(1), {truth.parts()[0]}}).parts()[0];
  const Eigen::MatrixXd centred = samples.colwise() - samples.rowwise().mean();
  CHECK((one.mean - samples.rowwise().mean()).norm() < 1e-5);
  CHECK((one.covariance - centred * centred.transpose() / 20000).norm() < 1e-5);

  const GaussianMixture two = FitMixture(
      samples,
      {Eigen::Array2d(1, 1), {{Eigen::Vector2d(-1, 3), unit}, {Eigen::Vector2d(3, 0), unit}}});
  CHECK(std::abs(two.weights()[0] - 0.3) < 0.01);
  CHECK((two.parts()[0].covariance - unit / 4).norm() < 0.02);
  CHECK(two.LogDensity(samples).sum() > truth.LogDensity(samples).sum());
}

}  // namespace
}  // namespace condop::densities
