#include "densities/measure.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/random.h"
#include "densities/scattered.h"
#include "densities/sobolev.h"
#include "densities/wasserstein.h"
#include "tools/testing/testing.h"

namespace condop::densities {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using std::numbers::pi;
using testing::Near;

MatrixXd Points(Index dimension, Index count, Random& random) {
  return MatrixXd::NullaryExpr(dimension, count, [&] { return random.Uniform(); });
}

TEST_CASE("The Wasserstein distance of equal weights is that of the best permutation") {
  Random random{1};
  for (int trial = 0; trial < 30; ++trial) {
    const double unit = random.LogUniform(1e-100, 1e100);
    const double p = random.Uniform(1, 3);
    const MatrixXd a = Points(3, 6, random);
    const MatrixXd b = Points(3, 6, random);
    std::vector<int> order(6);
    std::ranges::iota(order, 0);
    double best = 1e9;
    do {
      best = std::min(
          best, (a - b(Eigen::placeholders::all, order)).colwise().norm().array().pow(p).mean());
    } while (std::ranges::next_permutation(order).found);
    CHECK(Wasserstein(Measure(MatrixXd(unit * a)), Measure(MatrixXd(unit * b)), p) / unit ==
          Near(std::pow(best, 1 / p), 1e-10));
  }
}

TEST_CASE("On the line, W1 is the area between the distribution functions") {
  Random random{2};
  const Axis axis = Axis::Trapezoid(0, 1, 41);
  const Measure mu(axis.nodes.transpose(), Points(41, 1, random).array().pow(8));
  const Measure nu(axis.nodes.transpose(), Points(41, 1, random).array());
  Eigen::ArrayXd gap = mu.weights() - nu.weights();
  std::partial_sum(gap.begin(), gap.end(), gap.begin());
  CHECK(Wasserstein(mu, nu) == Near(gap.abs().sum() / 40, 1e-11));
  CHECK(Wasserstein(mu, mu) == Near(0, 1e-11));
  CHECK_REFUSES(Wasserstein(mu, Measure(Points(2, 3, random))), "dimensions 1 and 2");
  CHECK_REFUSES(Measure(axis.nodes.transpose(), -axis.weights), "not negative");
}

TEST_CASE("The sine basis is ordered and orthonormal, and gives a Dirac mass its norm") {
  const SineBasis basis(2, 6);
  CHECK((basis.eigenvalues() / pi / pi)
            .isApprox((Eigen::ArrayXd(6) << 2, 5, 5, 8, 10, 10).finished()));
  const MatrixXd x = Grid(Axis::Midpoint(0, 1, 8), 2).Points();
  CHECK(basis.Coefficients(x, basis.Evaluate(MatrixXd::Identity(6, 6), x) / 64).isIdentity(1e-12));
  // The squared norm in H^-1 is the Green's function at the point, x (1 - x).
  const SineBasis line(1, 100000);
  const MatrixXd dirac = line.Coefficients(MatrixXd::Constant(1, 1, 0.3), MatrixXd::Ones(1, 1));
  CHECK(line.Norm(dirac, -1) == Near(std::sqrt(0.21), 1e-5));
}

TEST_CASE("Both interpolants pass through their values, and the spline keeps a plane") {
  Random random{3};
  const MatrixXd x = Points(2, 30, random);
  const MatrixXd at = Points(2, 10, random);
  const VectorXd rough = Points(30, 1, random);
  CHECK(InterpolateCubic(x, rough, x).isApprox(rough, 1e-8));
  CHECK(InterpolateNearest(x, rough, x, 4) == rough);
  const Eigen::Vector2d slope(2, -3);
  CHECK(InterpolateCubic(x, x.transpose() * slope, at).isApprox(at.transpose() * slope, 1e-8));
  // At distances 1 and 2, the weights are 4 to 1.
  CHECK(InterpolateNearest(Eigen::RowVector3d(0, 3, 9), Eigen::Vector3d(0, 5, 7),
                           MatrixXd::Ones(1, 1), 2)[0] == Near(1, 1e-12));
}

}  // namespace
}  // namespace condop::densities
