#include <cmath>
#include <numbers>

#include "base/random.h"
#include "estimator/location/given_transform.h"
#include "estimator/location/location_scale.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using testing::Near;

ArrayXd Normals(int count, Random& random) {
  ArrayXd values(count);
  for (double& value : values) value = random.Normal();
  return values;
}

// The root mean square error of the spline of truth + noise, on an even grid of [0, 1].
double SplineError(const std::function<double(double)>& truth, int rows) {
  Random random{3};
  const ArrayXd y = ArrayXd::LinSpaced(rows, 0, 1);
  const ArrayXd z = y.unaryExpr(truth) + Normals(rows, random);
  Curve curve;
  (void)SplineSmoother(y).Fit({z - z.mean(), ArrayXd::Ones(rows), static_cast<double>(rows)},
                              curve);
  return std::sqrt(
      y.unaryExpr([&](double v) { return z.mean() + curve.At(v) - truth(v); }).square().mean());
}

TEST_CASE("The spline of a line is least squares, with its leave-one-out residuals") {
  Random random{1};
  const ArrayXd y = Normals(300, random);
  ArrayXd z = 5 * y + Normals(300, random);
  z -= z.mean();
  const ArrayXd centred = y - y.mean();
  const ArrayXd line = centred * (centred * z).sum() / centred.square().sum();
  const ArrayXd leverages = centred.square() / centred.square().sum();
  Curve curve;
  const TermFit fit = SplineSmoother(y).Fit({z, ArrayXd::Ones(300), 300}, curve);
  CHECK((fit.fitted - line).abs().maxCoeff() < 0.01);
  CHECK((z - fit.fitted + fit.own - (z - line) / (1 - leverages)).abs().maxCoeff() < 0.01);
  CHECK(curve.At(y[7]) == Near(fit.fitted[7], 1e-9));
}

TEST_CASE("The spline follows a cycle and a step, and ignores noise") {
  // With d degrees of freedom the error is sqrt(d / rows): these allow 5, 250 and 80.
  CHECK(SplineError([](double) { return 0; }, 4000) < 0.036);
  CHECK(SplineError([](double y) { return 3 * std::sin(80 * std::numbers::pi * y); }, 4000) < 0.25);
  CHECK(SplineError([](double y) { return y > 0.4 ? 4 : 0; }, 4000) < 0.142);
}

TEST_CASE("A line in a skewed given, or in its logarithm, is fitted about as by least squares") {
  constexpr int kRows = 200;
  constexpr int kTables = 40;
  for (const bool logarithm : {false, true}) {
    double excess = 0;
    for (std::uint64_t seed = 0; seed < kTables; ++seed) {
      Random random{5, seed};
      const ArrayXd y = Normals(kRows, random).exp();
      const ArrayXd truth = 3 * (logarithm ? y.log().eval() : y);
      const ArrayXd z = truth + Normals(kRows, random);
      Curve curve;
      const TermFit fit =
          TransformedSmoother(y).Fit({z - z.mean(), ArrayXd::Ones(kRows), kRows}, curve);
      REQUIRE((y.unaryExpr([&](double v) { return curve.At(v); }) - fit.fitted).abs().maxCoeff() <
              1e-4);
      excess += (z.mean() + fit.fitted - truth).square().sum() / kTables;
    }
    // Least squares has 2, for its parameters. A spline of y alone has 12 on the logarithm.
    CAPTURE(logarithm);
    CHECK(excess < 3.5);
  }
}

TEST_CASE("Normal effects get the conjugate posterior, and a lone one is kept whole") {
  Random random{2};
  const EffectPrior normal(std::sqrt(5.0) * Normals(5000, random), ArrayXd::Ones(5000));
  CHECK(normal.Given(2, 1).mean == Near(2 * 0.8, 0.1));
  CHECK(normal.Given(0, 0).variance == Near(4, 0.5));

  ArrayXd estimates = Normals(500, random);
  estimates[0] = 20;
  const EffectPrior sparse(estimates, ArrayXd::Ones(500));
  CHECK(sparse.Given(20, 1).mean == Near(20, 0.2));
  CHECK(sparse.Given(2, 1).mean == Near(0, 0.25));
}

TEST_CASE("A log-normal regression gets the logarithm, its line and its spread") {
  Random random{4};
  Samples samples{.given = {{}}};
  for (int i = 0; i < 4000; ++i) {
    const double y = samples.given[0].emplace_back(random.Uniform());
    samples.target.push_back(std::exp(6 * y + (0.3 + y / 2) * random.Normal()));
  }
  const LocationScale model = FitLocationScale(Canonical(samples), {false}).model;
  REQUIRE(model.transform.power == 0);
  for (const double y : {0.1, 0.5, 0.9}) {
    const auto [location, scale] = model.At(Point{y});
    const double centre = std::log(model.transform.Inverse(location));
    CHECK(centre == Near(6 * y, 0.06));
    // The scale is the mean absolute residual.
    CHECK(std::log(model.transform.Inverse(location + scale)) - centre ==
          Near((0.3 + y / 2) * std::sqrt(2 / std::numbers::pi), 0.04));
  }
}

TEST_CASE("Under heavy tails the location is far sharper than that of least squares") {
  constexpr int kRows = 1000;
  constexpr int kTables = 8;
  double squares = 0;
  for (std::uint64_t seed = 0; seed < kTables; ++seed) {
    Random random{5, seed};
    Samples rows{.given = {{}}};
    for (int i = 0; i < kRows; ++i) {
      const double y = rows.given[0].emplace_back(random.Normal());
      rows.target.push_back(y + (i % 2 == 0 ? 0.1 : 1) * random.Normal());
    }
    const LocationScale model = FitLocationScale(Canonical(std::move(rows)), {false}).model;
    for (const double y : {-1.0, 1.0})
      squares +=
          std::pow(model.transform.Inverse(model.At({&y, 1}).location) - y, 2) / (2 * kTables);
  }
  // A straight line's standard error there, by least squares.
  CHECK(std::sqrt(squares) < 0.5 * std::sqrt(0.505 * 2 / kRows));
}

}  // namespace
}  // namespace condop::estimator
