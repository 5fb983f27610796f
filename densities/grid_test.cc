#include "densities/grid.h"

#include <cmath>

#include "base/random.h"
#include "densities/holder.h"
#include "densities/joint_file.h"
#include "densities/marginals.h"
#include "densities/norms.h"
#include "io/arrays/npy.h"
#include "io/file.h"
#include "tools/testing/testing.h"

namespace condop::densities {
namespace {

using Eigen::VectorXd;
using testing::Near;

Domain UnitSquare(Index nodes) {
  return {Grid(Axis::Trapezoid(0, 1, nodes)), Grid(Axis::Trapezoid(0, 1, nodes))};
}

TEST_CASE("Rules integrate the polynomials of their order") {
  const auto integral = [](const Axis& axis, int power) {
    return (axis.weights * axis.nodes.pow(power)).sum();
  };
  CHECK(integral(Axis::Trapezoid(1, 3, 5), 1) == Near(4, 1e-14));
  CHECK(integral(Axis::Midpoint(1, 3, 5), 1) == Near(4, 1e-14));
  CHECK(integral(Axis::GaussLegendre(0, 2, 4), 7) == Near(32, 1e-12));
  CHECK(integral(Axis::GaussLegendre(0, 2, 5), 9) == Near(102.4, 1e-12));
  CHECK_REFUSES(Axis::Trapezoid(1, 1, 5), "lower end first");
  CHECK_REFUSES(Grid(Axis::Midpoint(0, 1, 2048), 3), "at most");
}

TEST_CASE("Marginals of x1 x2^2 y on uneven axes match their closed forms") {
  const Domain domain{Grid({Axis::GaussLegendre(0, 1, 3), Axis::GaussLegendre(0, 3, 4)}),
                      Grid(Axis::GaussLegendre(0, 2, 5))};
  const Field f = Tabulate(
      domain, [](const VectorXd& x, const VectorXd& y) { return x[0] * x[1] * x[1] * y[0]; });
  CHECK(GivenMarginal(f).isApprox(4.5 * domain.given.axes()[0].nodes));
  CHECK(LogGivenMarginal(Log(f)).exp().isApprox(GivenMarginal(f)));
  const VectorXd x = domain.target.Point(7);
  CHECK(TargetMarginal(f)[7] == Near(2 * x[0] * x[1] * x[1], 1e-12));
  CHECK(Mass(f) == Near(9, 1e-12));
  CHECK(LogMass({domain, Log(f).values - 5000}) == Near(std::log(9) - 5000, 1e-10));
}

TEST_CASE("Interpolation reproduces a multilinear function") {
  const Grid grid({Axis::Trapezoid(0, 1, 4), Axis::Trapezoid(Eigen::Array3d(-1, 0, 5))});
  double value = 0;
  for (const auto [node, share] : grid.Corners(Eigen::Vector2d(0.4, 2)))
    value += share * grid.Point(node).prod();
  CHECK(value == Near(0.8, 1e-14));
  CHECK(Grid(Axis::Trapezoid(0, 0.7, 8)).Corners(VectorXd::Constant(1, 0.3)).size() == 1);
  CHECK_REFUSES(grid.Corners(Eigen::Vector2d(1.1, 0)), "outside the grid");
}

TEST_CASE("Membership depends on the marginal, not on the density's own floor") {
  const Field in_x =
      Tabulate(UnitSquare(9), [](const VectorXd& x, const VectorXd&) { return 2 * x[0]; });
  const Field in_y =
      Tabulate(UnitSquare(9), [](const VectorXd&, const VectorXd& y) { return 2 * y[0]; });
  CHECK(InXDelta(in_x, 1));
  CHECK_FALSE(InXDelta(in_x, 1.01));
  CHECK(InXPlus(in_x));
  CHECK_FALSE(InXPlus(in_y));
  CHECK_FALSE(InXPlus({in_x.domain, 2 * in_x.values}));
  CHECK_FALSE(InXPlus({in_x.domain, 2 * in_x.values - 1}));

  const Box box{VectorXd::Constant(1, 0.25), VectorXd::Constant(1, 1)};
  CHECK(Delta(in_y, box) == Near(0.5, 1e-14));
  CHECK(InUDelta(in_y, 0.5, box));
  CHECK_FALSE(InUDelta(in_y, 0.6, box));
  CHECK_FALSE(InUDelta(in_y, 0.5, {box.lower, VectorXd::Constant(1, 2)}));
}

TEST_CASE("Norms match their closed forms") {
  const Field f = Tabulate(
      UnitSquare(13), [](const VectorXd& x, const VectorXd& y) { return -3 * x[0] - 4 * y[0]; });
  CHECK(SupNorm(f) == 7);
  CHECK(L1Norm(f) == Near(3.5, 1e-13));
  CHECK(HolderSeminorm(f, 1) == Near(5, 1e-12));
  CHECK(HolderSeminorm(f, 0.5) == Near(7 / std::pow(2, 0.25), 1e-12));
  CHECK(HolderSeminormInGiven(f, 1) == Near(4, 1e-12));
  CHECK(HolderNorm(f, 1) == 7);
  CHECK(ProductNorm(f, Eigen::Vector2d(6, 8)) == Near(10, 1e-14));
  CHECK_REFUSES(HolderSeminorm(f, 0), "alpha");
}

TEST_CASE("The pruned seminorm equals the maximum over all pairs") {
  Random random{5};
  for (int trial = 0; trial < 120; ++trial) {
    const auto grid = [&] {
      const double length = random.LogUniform(0.1, 10);
      const int nodes = random.Integer(1, 6);
      return Grid(
          trial % 2 == 0 ? Axis::GaussLegendre(0, length, nodes) : Axis::Midpoint(0, length, nodes),
          random.Integer(1, 2));
    };
    // A third are planes, where the most pairs tie.
    const double noise = trial % 3 == 0 ? 0 : random.LogUniform(1e-4, 1);
    const double tilt = random.Normal();
    const Field f = Tabulate({grid(), grid()}, [&](const VectorXd& x, const VectorXd& y) {
      return noise == 0 ? x.sum() + tilt * y[0]
                        : std::sin(x.sum() * y[0]) + noise * random.Normal();
    });
    const double alpha = std::min(random.Uniform(0.1, 2), 1.0);
    const Eigen::MatrixXd points = Product(f.domain.given, f.domain.target).Points();
    double expected = 0;
    for (Index a = 0; a < points.cols(); ++a) {
      for (Index b = 0; b < a; ++b) {
        expected = std::max(expected, std::abs(f.values(a) - f.values(b)) /
                                          std::pow((points.col(a) - points.col(b)).norm(), alpha));
      }
    }
    CHECK(HolderSeminorm(f, alpha) == Near(expected, 1e-12 * (1 + expected)));
  }
}

TEST_CASE("Every layout of a .npy file gives the same field") {
  const auto read = [](std::vector<std::int64_t> shape, bool fortran, std::vector<double> values,
                       bool target_first) {
    io::WriteFile(testing::ScratchPath("f.npy"),
                  io::NpyHeader(shape, fortran) + std::string(io::NpyData(values)));
    return ReadField(testing::ScratchPath("f.npy"), {{{0, 1}}, {{0, 1}}, target_first}).values;
  };
  const Eigen::ArrayXXd expected{{1, 2, 3}, {4, 5, 6}};
  CHECK(read({2, 3}, false, {1, 2, 3, 4, 5, 6}, true).isApprox(expected));
  CHECK(read({2, 3}, true, {1, 4, 2, 5, 3, 6}, true).isApprox(expected));
  CHECK(read({3, 2}, false, {1, 4, 2, 5, 3, 6}, false).isApprox(expected));
  CHECK(read({3, 2}, true, {1, 2, 3, 4, 5, 6}, false).isApprox(expected));
  CHECK_REFUSES(read({6}, false, {1, 2, 3, 4, 5, 6}, true), "f.npy: the array has shape [6]");
}

}  // namespace
}  // namespace condop::densities
