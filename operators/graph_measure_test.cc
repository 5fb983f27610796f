#include "operators/graph_measure.h"

#include <cmath>

#include "base/random.h"
#include "operators/patches.h"
#include "operators/tikhonov.h"
#include "tools/testing/testing.h"

namespace condop::operators {
namespace {

using densities::Axis;
using densities::Grid;
using densities::Measure;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using testing::Near;

TEST_CASE("In every dimension the inverses recover an affine function, and halve it on a face") {
  for (const int d : {1, 2, 3}) {
    const GraphMeasure h(
        Measure(Grid(Axis::Midpoint(0, 1, d == 1 ? 1000 : 60), d)),
        [](const VectorXd& x) { return VectorXd::Constant(1, 1 + x[x.size() - 1]); });
    MatrixXd at = MatrixXd::Constant(d, 1, 0.5);
    CHECK(MollifiedInverse(h, 0.3, at)(0) == Near(1.5, 1e-3));
    CHECK(LeftInverse(h, 0.3, at)(0) == Near(1.5, 0.02));
    at(0) = 0;
    if (d > 1) CHECK(MollifiedInverse(h, 0.3, at)(0) == Near(0.75, 1e-3));
  }
}

TEST_CASE("The cut-off is a half at 3 tau from each face, and a Dirac mass keeps that share") {
  CHECK(CutOff(Eigen::Vector2d(0.5, 0.19), 0.1) == 0);
  CHECK(CutOff(Eigen::Vector2d(0.59, 0.41), 0.1) == 1);
  CHECK(CutOff(Eigen::Vector2d(0.5, 0.7), 0.1) == Near(0.5, 1e-6));
  CHECK(CutOff(Eigen::Vector3d(0.3, 0.7, 0.3), 0.1) == Near(0.125, 1e-6));
  const MatrixXd x = Grid(Axis::Midpoint(0, 1, 300), 2).Points();
  CHECK(Regularise(Diracs(Eigen::Vector2d(0.3, 0.3), MatrixXd::Constant(1, 1, 8)), 0.1, x).mean() ==
        Near(2, 1e-4));
  CHECK_REFUSES(Diracs(Eigen::Vector2d(0.3, 1.3), MatrixXd::Ones(1, 1)), "unit cube");
}

TEST_CASE("The Tikhonov map minimises its objective") {
  Random random{1};
  const auto uniform = [&] { return random.Uniform(); };
  const GraphMeasure mu(Measure(MatrixXd(MatrixXd::NullaryExpr(2, 9, uniform))),
                        MatrixXd(MatrixXd::NullaryExpr(2, 9, uniform)));
  const Tikhonov t(2, 7, 1e-3);
  const MatrixXd b = t.basis().Coefficients(mu.nodes().points(), mu.Masses());
  const auto objective = [&](const MatrixXd& c) {
    return (c - b).squaredNorm() + 1e-3 * std::pow(t.basis().Norm(c, 2), 2);
  };
  for (int i = 0; i < 50; ++i) {
    const MatrixXd nudge = MatrixXd::NullaryExpr(2, 7, [&] { return 1e-4 * random.Normal(); });
    CHECK(objective(t.Coefficients(mu) + nudge) > objective(t.Coefficients(mu)));
  }
}

TEST_CASE("The smooth clip is odd, bounded, the identity near 0, and has no kink") {
  CHECK(SmoothClip(0.9, 2) == 0.9);
  CHECK(SmoothClip(-1e9, 2) == -2);
  for (int i = 0; i < 4000; ++i) {
    const double t = i / 1000.0;
    CHECK(SmoothClip(-t, 2) == -SmoothClip(t, 2));
    CHECK(std::abs(SmoothClip(t + 1e-3, 2) - 2 * SmoothClip(t, 2) + SmoothClip(t - 1e-3, 2)) <
          1e-6);
  }
}

TEST_CASE("A patch token holds its box's samples, at its centre, with its volume") {
  const Patches patches(Grid({Axis::Trapezoid(0, 1, 4), Axis::Midpoint(0, 1, 6)}), 2);
  const MatrixXd h = Eigen::RowVectorXd::LinSpaced(24, 0, 23);
  const GraphMeasure tokens = patches.Tokens(h);
  CHECK(tokens.values().col(4) == Eigen::Vector4d(14, 15, 20, 21));
  CHECK(tokens.nodes().points().col(4).isApprox(Eigen::Vector2d(7.0 / 9, 0.5)));
  CHECK(tokens.nodes().weights()[4] == Near(1.0 / 6, 1e-12));
  const GraphMeasure reversed(Measure(MatrixXd(tokens.nodes().points().rowwise().reverse())),
                              MatrixXd(tokens.values().rowwise().reverse()));
  CHECK(patches.Values(reversed).isApprox(h));

  const Patches means(Grid(Axis::Midpoint(0, 1, 24)), 2, MatrixXd::Ones(2, 2));
  CHECK_REFUSES(means.Values(means.Tokens(h)), "rank 1");
  CHECK_REFUSES(Patches(Grid(Axis::Midpoint(0, 1, 5)), 2), "does not divide");
}

}  // namespace
}  // namespace condop::operators
