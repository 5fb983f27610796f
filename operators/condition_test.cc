#include "operators/condition.h"

#include <cmath>

#include "densities/gaussian_mixture.h"
#include "densities/norms.h"
#include "tools/testing/testing.h"

namespace condop::operators {
namespace {

using densities::Axis;
using densities::Domain;
using densities::Field;
using densities::Grid;
using Eigen::VectorXd;
using testing::Near;

VectorXd Y(double y) { return VectorXd::Constant(1, y); }

Field OnUnitSquare(double (*f)(double, double)) {
  const Grid axis(Axis::Trapezoid(0, 1, 5));
  return densities::Tabulate({axis, axis},
                             [&](const VectorXd& x, const VectorXd& y) { return f(x[0], y[0]); });
}

TEST_CASE("G* of a mixture is its closed-form kernel, also where the joint underflows") {
  Random random{1};
  const auto mixture = densities::RandomPaperMixture(3, random);
  const Domain domain{Grid(Axis::Trapezoid(-250, 250, 5001)), Grid(Axis::Trapezoid(-70, 70, 15))};
  const densities::LogField joint = LogJoint(mixture, domain);
  REQUIRE(joint.values.col(0).maxCoeff() < -800);
  const densities::LogField kernel = KernelCondition(joint);
  CHECK(SupNorm(Exp(kernel) - Exp(LogKernel(mixture, domain))) < 1e-9);
  CHECK(Condition(joint, Y(-70)).log_density.isApprox(kernel.values.col(0)));
  CHECK(std::isfinite(Condition(joint, Y(-65)).log_marginal));
}

TEST_CASE("Psi* in 2 + 2 dimensions has the Gaussian's conditional mean and quantile") {
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Identity(4, 4);
  covariance(1, 3) = covariance(3, 1) = 0.6;
  const densities::GaussianMixture gaussian(Eigen::ArrayXd::Ones(1),
                                            {{VectorXd::Zero(4), covariance}});
  const Domain domain{Grid({Axis::Midpoint(-6, 6, 20), Axis::Midpoint(-6, 6, 400)}),
                      Grid(Axis::Trapezoid(-1, 1, 3), 2)};
  const Conditional conditional =
      Condition(Exp(LogJoint(gaussian, domain)), Eigen::Vector2d(0.3, 1));
  CHECK(Coordinate(conditional, 0).Mean() == Near(0, 1e-9));
  CHECK(Coordinate(conditional, 1).Mean() == Near(0.6, 1e-9));
  CHECK(Coordinate(conditional, 1).Quantile(0.975) == Near(0.6 + 0.8 * 1.959964, 1e-3));
}

TEST_CASE("Between nodes the joint is interpolated, not the kernel") {
  const Field joint = OnUnitSquare([](double x, double y) { return x + y; });
  const Conditional conditional = Condition(joint, Y(0.1));
  CHECK(conditional.density[4] == Near(1.1 / 0.6, 1e-14));
  CHECK(conditional.log_marginal == Near(std::log(0.6), 1e-14));
  CHECK(std::exp(conditional.LogAmplification()) == Near((1 + 1.1 / 0.6) / 0.6, 1e-13));
  CHECK(Condition(joint, Y(0.25)).density.isApprox(KernelCondition(joint).values.col(1)));
}

TEST_CASE("The joint's scale does not matter, down to subnormal numbers") {
  const Field joint = OnUnitSquare([](double x, double y) { return x + y; });
  for (const double scale : {0x1p-1070, 0x1p1022}) {
    CHECK(SupNorm(KernelCondition(Field{joint.domain, joint.values * scale}) -
                  KernelCondition(joint)) < 1e-12);
  }
}

TEST_CASE("A vanishing marginal is refused by name, and only where it is touched") {
  const Field joint = OnUnitSquare([](double x, double y) { return x * std::abs(y - 0.5); });
  CHECK_REFUSES(KernelCondition(joint), "zero at given = 0.5");
  CHECK_REFUSES(Condition(joint, Y(0.5)), "zero at given = 0.5");
  CHECK(Condition(joint, Y(0.6)).density[4] == Near(2, 1e-14));
  CHECK_REFUSES(Condition(joint, Y(2)), "outside the grid");
  CHECK_REFUSES(KernelCondition(OnUnitSquare([](double x, double) { return x - 0.1; })),
                "negative");
}

}  // namespace
}  // namespace condop::operators
