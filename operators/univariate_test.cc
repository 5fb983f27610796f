#include "operators/univariate.h"

#include <boost/math/distributions/normal.hpp>
#include <cmath>

#include "base/random.h"
#include "operators/mixture.h"
#include "tools/testing/testing.h"

namespace condop::operators {
namespace {

using testing::Near;

TEST_CASE("The triangle 2(1 - x) has its closed forms") {
  const Univariate triangle({0, 0.3, 1}, {10, 7, 0});
  CHECK(triangle.Pdf(0.25) == Near(1.5, 1e-14));
  CHECK(triangle.Pdf(-0.1) == 0);
  CHECK(triangle.Cdf(0.5) == Near(0.75, 1e-14));
  CHECK(triangle.Quantile(0.96) == Near(0.8, 1e-14));
  CHECK(triangle.Mean() == Near(1.0 / 3, 1e-14));
  CHECK(triangle.Mode() == 0);
  const auto region = triangle.HighestDensityRegion(0.75);
  REQUIRE(region.size() == 1);
  CHECK(region[0].lower == 0);
  CHECK(region[0].upper == Near(0.5, 1e-10));
}

TEST_CASE("Two far normal modes give two intervals") {
  std::vector<double> nodes;
  std::vector<double> density;
  for (int i = -3000; i <= 3000; ++i) {
    nodes.push_back(i / 100.0);
    density.push_back(pdf(boost::math::normal(20), std::abs(nodes.back())));
  }
  const auto region = Univariate(nodes, density).HighestDensityRegion(0.95);
  const double half = quantile(boost::math::normal(), 0.975);
  REQUIRE(region.size() == 2);
  CHECK(region[0].lower == Near(-20 - half, 1e-4));  // Of the order of the spacing squared.
  CHECK(region[1].lower == Near(20 - half, 1e-4));
}

TEST_CASE("A point mass is every summary") {
  const Univariate point({7}, {0});
  CHECK((point.Mean() == 7 && point.Mode() == 7 && point.Quantile(0.1) == 7));
  CHECK((point.Mass(7) == 1 && point.Pdf(7) == 0 && point.Cdf(7) == 1 && point.Cdf(6.9) == 0));
}

TEST_CASE(
    "With zeros and plateaus, quantiles invert the CDF and regions nest and hold their mass") {
  Random random{1};
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<double> nodes = {0};
    std::vector<double> density = {1};
    for (int i = random.Integer(1, 12); i > 0; --i) {
      nodes.push_back(nodes.back() + random.LogUniform(0.01, 10));
      density.push_back(random.Integer(0, 2));
    }
    const Univariate distribution(nodes, density);
    const double level = random.Uniform(0.01, 0.9);
    CHECK(distribution.Cdf(distribution.Quantile(level)) == Near(level, 1e-12));
    const auto outer = distribution.HighestDensityRegion(level + 0.05);
    double mass = 0;
    for (const Interval& inner : distribution.HighestDensityRegion(level)) {
      mass += distribution.Cdf(inner.upper) - distribution.Cdf(inner.lower);
      CHECK(std::ranges::any_of(outer, [&](const Interval& o) {
        return o.lower <= inner.lower + 1e-9 && inner.upper <= o.upper + 1e-9;
      }));
    }
    CHECK(mass == Near(level, 1e-9));
  }
}

TEST_CASE("Point masses and a density share the probability") {
  // 1/4 at 0, 1/2 uniform on [0, 2], and 1/4 at 1.5.
  const Univariate p({0, 2}, {1, 1}, {{0, 1}, {1.5, 1}});
  CHECK((p.Mass(1.5) == 0.25 && p.Mass(1) == 0 && p.Pdf(1) == 0.25));
  CHECK((p.Cdf(-1e-9) == 0 && p.Cdf(0) == 0.25 && p.Cdf(1.5) == 0.875 && p.Cdf(2) == 1));
  for (const auto& [level, x] :
       {std::pair{0.0, 0.0}, {0.25, 0}, {0.5, 1}, {0.7, 1.5}, {0.9375, 1.75}, {1, 2}}) {
    CHECK(p.Quantile(level) == Near(x, 1e-14));
  }
  CHECK(p.Mean() == Near(0.875, 1e-14));
  const std::vector<Interval> region = p.HighestDensityRegion(0.75);
  REQUIRE(region.size() == 2);
  CHECK((region[0].lower == 0 && region[1].lower == 1.5 && region[1].upper == 1.5));
  CHECK(region[0].upper == Near(1, 1e-9));
}

TEST_CASE("Mixing and shifting follow their formulas") {
  const Univariate a({0, 1, 2}, {0, 1, 0});
  const Univariate b({0.5, 3}, {1, 1}, {{4, 2.5}});
  const Univariate mixed = Mix({{1, a}, {3, b}}, {{4, 1}});
  for (const double x : {0.25, 0.5, 0.75, 1.5, 2.5, 3.5, 4.0}) {
    CHECK(mixed.Cdf(x) == Near((a.Cdf(x) + 3 * b.Cdf(x) + (x >= 4 ? 1 : 0)) / 5, 1e-14));
  }
  const Univariate moved = Shift(a, 10, {10.5, 100}).value_or(a);
  CHECK(moved.Quantile(0) == 10.5);
  CHECK(moved.Cdf(11) == Near(0.375 / 0.875, 1e-14));
  CHECK_FALSE(Shift(a, 10, {0, 5}).has_value());
}

TEST_CASE("Invalid distributions and levels are refused") {
  CHECK_REFUSES(Univariate({0, 0}, {1, 1}), "must increase");
  CHECK_REFUSES(Univariate({0, 1}, {0, 0}), "mass must be positive");
  CHECK_REFUSES(Univariate({0, 1}, {1, 1}).Quantile(NAN), "not in [0, 1]");
}

TEST_CASE("Components may end at zero when denormal numbers are flushed") {
  const testing::FlushDenormals flush;
  const Univariate left({-1, 0}, {1, 1});
  const Univariate right({0, 2}, {1, 1});
  const Univariate both = Mix({{1, left}, {3, right}});
  CHECK(both.Cdf(0) == testing::Near(0.25, 1e-12));
  CHECK(both.Pdf(1) == testing::Near(0.375, 1e-12));
  const Univariate bounded = Mix({{1, right}, {1, right}}, {{0, 2}});
  CHECK(bounded.nodes().front() == 0);
  CHECK(bounded.Cdf(1) == testing::Near(0.75, 1e-12));
}

TEST_CASE("A rounded density's summaries are those of its whole numbers") {
  for (const double step : {1.0, 5.0}) {
    const Univariate smooth({-step / 2, 3.3, 17.2, 41}, {0.02, 0.05, 0.01, 0},
                            {{0, 0.3}, {10, 0.1}});
    const Univariate p = Univariate(smooth).On({{0, INFINITY}, step});
    std::vector<Atom> atoms;
    for (int k = 0; k * step < 45; ++k)
      atoms.push_back({k * step, smooth.Cdf((k + 0.5) * step) - smooth.Cdf((k - 0.5) * step)});
    const Univariate listed({}, {}, atoms);
    for (const auto [x, mass] : listed.atoms()) {
      CHECK(p.Mass(x) == Near(mass, 1e-9));
      CHECK(p.Cdf(x + 0.9) == Near(listed.Cdf(x), 1e-12));
      CHECK(p.Above(x) == Near(1 - listed.Cdf(x), 1e-12));
    }
    for (const double level : {0.0, 0.2, 0.55, 0.7, 0.99}) {
      CHECK(p.Quantile(level) == listed.Quantile(level));
      CHECK(p.Shortfall(level) == Near(listed.Shortfall(level), 1e-9));
    }
    CHECK((p.Mode() == listed.Mode() && p.Atoms(0, 20).size() == 20 / step + 1));
    CHECK((p.Pdf(3) == 0 && p.Mass(2.5) == 0 && p.Mass(-5) == 0 && p.Mass(1000) > 0));
  }
  CHECK(Univariate({0, 1}, {1, 1}).Shortfall(0.8) == Near(0.9, 1e-12));
}

}  // namespace
}  // namespace condop::operators
