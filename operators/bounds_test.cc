#include "operators/bounds.h"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <cmath>

#include "densities/norms.h"
#include "operators/condition.h"
#include "operators/mollify.h"
#include "operators/truncation_bounds.h"
#include "tools/testing/testing.h"

namespace condop::operators {
namespace {

using densities::Axis;
using densities::Box;
using densities::Domain;
using densities::Field;
using densities::Grid;
using Eigen::ArrayXXd;
using Eigen::VectorXd;
using testing::Near;

Box Span(double lower, double upper) {
  return {VectorXd::Constant(1, lower), VectorXd::Constant(1, upper)};
}

// Nodes 1/4 and 3/4, with weight 1/2, on both axes.
Field Small(const ArrayXXd& values) {
  const Grid axis(Axis::Midpoint(0, 1, 2));
  return {{axis, axis}, values};
}

void CheckSides(const Bound& bound, double lhs, double rhs) {
  CHECK(bound.lhs == Near(lhs, 1e-13));
  CHECK(bound.rhs == Near(rhs, 1e-13));
}

TEST_CASE("Each bound's two sides match a calculation by hand") {
  // Marginals of q: 1/2 and 3/2. Its kernel: (1, 1) and (4/3, 2/3). eta = 1 and delta = 1/2.
  const Field p = Small(ArrayXXd::Ones(2, 2));
  const Field q = Small(ArrayXXd{{0.5, 2}, {0.5, 1}});
  CheckSides(KernelBound(p, q), 1.0 / 3, 6);
  CheckSides(SharpKernelBound(p, q), 1.0 / 3, 2.0 / 3);
  CheckSides(BallBound(p, q), 1.0 / 3, 10);
  CheckSides(L1Bound(p, q, Span(0, 1)), 1.0 / 6, 2);
  CheckSides(L1Bound(p, q, Span(0.5, 1)), 1.0 / 6, 1);
  CheckSides(SharpL1Bound(p, q, Span(0, 1)), 1.0 / 3, 2.0 / 3);
  CheckSides(MarginalBound(p, q), 0.5, 1);
  CheckSides(FloorBound(p, q), 0.5, 0.5);
  CheckSides(ExtensionBound(p, q), 1.0 / 3, 6);
  CheckSides(InContextBound(p, q), 1.0 / 3, 6);
  // R = 1.5 / 0.5 = 3 and L(R) = 14.
  CheckSides(HolderBound(p, q, 1), 1.0 / 3, 98);
  CheckSides(SharpHolderBound(p, q, 1), 1.0 / 3, 56);
  CheckSides(GivenHolderBound(p, q, 1), 1.0 / 3, 98);
  CHECK(KernelBound(p, q).Empty());
  CHECK_FALSE(SharpKernelBound(p, q).Empty());
}

TEST_CASE("A tiny delta empties a bound, and a zero one is refused") {
  const Field p = Small(ArrayXXd{{1e-200, 2}, {1e-200, 2}});
  const Field q = Small(ArrayXXd{{2e-200, 1}, {0, 3}});
  CHECK((KernelBound(p, q).Holds() && KernelBound(p, q).Empty()));
  CHECK(KernelBound(p, p).rhs == 0);
  const Field zero = Small(ArrayXXd{{0, 2}, {0, 2}});
  CHECK_REFUSES(KernelBound(zero, q), "marginal is zero");
  CHECK(L1Bound(zero, q, Span(0.5, 1)).lhs == Near(0.25, 1e-15));
  CHECK_FALSE(Bound{NAN, 1}.Holds());
}

TEST_CASE("The error split matches a calculation by hand") {
  const Field p = Small(ArrayXXd{{4, -1}, {2, 1}});
  const Window first_row{Span(0, 0.5), Span(0, 1)};
  const Window first_column{Span(0, 1), Span(0, 0.5)};
  const auto network = [&](const Field& f) {
    return Restrict(ZeroExtend({f.domain, f.values + 8}, p.domain), first_column);
  };
  const ErrorSplit split =
      SplitError([](const Field& f) { return f; }, {3, first_row, first_column, network}, p);
  CHECK(split.terms == std::array{0.25, 0.5, 0.5, 2.0});
  CheckSides(split.bound, 2.75, 3.25);
  CHECK(ClipResidual(p, 1.5) == 0.75);
  CHECK(FlooredCondition(p, 1, Span(0, 1)).values.isApprox(ArrayXXd{{4.0 / 3, 0}, {2.0 / 3, 1}}));
  CHECK_REFUSES(ZeroExtend(p, {Grid(Axis::Midpoint(0, 1, 3)), p.domain.given}), "not a node");
}

TEST_CASE("Convolution matches adaptive quadrature, from wide Gaussians to narrow ones") {
  const Domain domain{Grid(Axis::Trapezoid(Eigen::Array4d(0, 0.1, 0.5, 1))),
                      Grid(Axis::Midpoint(0, 2, 3))};
  const auto f = [](double x) { return std::abs(x - 0.5) + x; };
  const Field p = Tabulate(domain, [&](const VectorXd& x, const VectorXd&) { return f(x[0]); });
  for (const double sigma : {1e4, 30.0, 0.3, 0.01}) {
    const Field smooth = Exp(Convolve(p, sigma * sigma));
    const boost::math::normal across(1.0 / 3, sigma);
    for (Eigen::Index i = 0; i < 4; ++i) {
      const boost::math::normal along(domain.target.Point(i)[0], sigma);
      const double expected = boost::math::quadrature::gauss_kronrod<double, 61>::integrate(
                                  [&](double x) { return f(x) * pdf(along, x); }, 0.0, 1.0) *
                              (cdf(across, 2) - cdf(across, 0));
      CHECK(smooth.values(i, 0) / expected == Near(1, 1e-7));
    }
  }
}

TEST_CASE("Mollifying reaches rows where the marginal vanishes") {
  const Grid axis(Axis::Trapezoid(0, 1, 11));
  const Field p =
      Normalised(densities::Tabulate({axis, axis}, [](const VectorXd& x, const VectorXd& y) {
        return (0.5 + x[0]) * std::max(0.0, y[0] - 0.9);
      }));
  const densities::LogField smooth = Mollify(p, 1e-8);
  CHECK(smooth.values.allFinite());
  CHECK(LogMass(smooth) == Near(0, 1e-12));
  CHECK(std::exp(KernelCondition(smooth).values(3, 0)) == Near(0.8, 1e-4));
  CHECK(std::exp(MollifiedCondition(p, 1e-8).values(0, 0)) == Near(0.25, 1e-4));
}

}  // namespace
}  // namespace condop::operators
