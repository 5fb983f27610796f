#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <functional>
#include <numbers>

#include "base/random.h"
#include "estimator/conditional_density.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using testing::Near;

struct Table {
  std::vector<double> x;
  std::vector<double> y;

  [[nodiscard]] ConditionalDensity Fit() const { return {x, y}; }
};

// y is standard normal.
Table Simulate(int rows, const std::function<double(double, Random&)>& target) {
  Random random{11};
  Table table;
  for (int i = 0; i < rows; ++i) {
    table.y.push_back(random.Normal());
    table.x.push_back(target(table.y.back(), random));
  }
  return table;
}

Table Linear(int rows) {
  return Simulate(rows, [](double y, Random& r) { return y + r.Normal(); });
}

TEST_CASE("A Gaussian's conditional is recovered, and better with more rows") {
  const auto error = [](int rows) {
    const ConditionalDensity density = Linear(rows).Fit();
    double sum = 0;
    for (const double y : {-1.0, 0.0, 1.0}) {
      const operators::Univariate estimate = density.At(y);
      for (int i = -100; i <= 100; ++i)
        sum += std::abs(estimate.Pdf(y + i / 20.0) - pdf(boost::math::normal(), i / 20.0)) / 60;
    }
    return sum;
  };
  // In L1. Fitting the true three-parameter family errs by about 1.2 / sqrt(rows).
  CHECK(error(200) < 0.25);
  CHECK(error(2000) < 0.08);
  CHECK(error(200000) < 0.02);
}

TEST_CASE("Detail finer than the operator's grid appears as the rows grow") {
  // The density is 1 + 0.8 sin(80 pi x): under two cells to a wave.
  const auto error = [](int rows) {
    const auto truth = [](double x) { return 1 + 0.8 * std::sin(80 * std::numbers::pi * x); };
    const operators::Univariate estimate = Simulate(rows,
                                                    [&](double, Random& r) {
                                                      double x = r.Uniform();
                                                      while (r.Uniform(0, 1.8) > truth(x))
                                                        x = r.Uniform();
                                                      return x;
                                                    })
                                               .Fit()
                                               .At(0);
    double sum = 0;
    for (int i = 0; i < 1000; ++i)
      sum += std::abs(estimate.Pdf((i + 0.5) / 1000) - truth((i + 0.5) / 1000)) / 1000;
    return sum;
  };
  CHECK(error(300000) < 0.6 * error(10000));
}

TEST_CASE("Intervals cover fresh rows of a skewed, bimodal world") {
  const Table all = Simulate(5000, [](double y, Random& r) {
    return (r.Chance(0.3) ? 4 : std::sin(2 * y)) + std::exp(y / 3) * r.Gamma(2) / 3;
  });
  const ConditionalDensity density(std::span(all.x).first(1000), std::span(all.y).first(1000));
  double covered = 0;
  for (int i = 1000; i < 5000; ++i)
    covered += std::abs(density.At(all.y[i]).Cdf(all.x[i]) - 0.5) < 0.45 ? 1.0 / 4000 : 0;
  CHECK(covered == Near(0.9, 0.03));
}

TEST_CASE("The answer follows units and reflections, and ignores row order") {
  const Table table = Linear(500);
  const double expected = table.Fit().At(0.5).Quantile(0.8);
  for (const auto& [scale, shift] :
       {std::pair{1e-9, 0.0}, {1e9, 0.0}, {1.0, 1e9}, {-1.0, 0.0}, {1e-140, 0.0}, {1e140, 0.0}}) {
    Table moved = table;
    for (double& x : moved.x) x = scale * x + shift;
    for (double& y : moved.y) y = scale * y + shift;
    const operators::Univariate answer = moved.Fit().At(scale * 0.5 + shift);
    CHECK((answer.Quantile(scale > 0 ? 0.8 : 0.2) - shift) / scale == Near(expected, 1e-3));
    CHECK((answer.Mean() - shift) / scale == Near(table.Fit().At(0.5).Mean(), 1e-3));
  }
  Table reversed = table;
  std::ranges::reverse(reversed.x);
  std::ranges::reverse(reversed.y);
  CHECK(reversed.Fit().At(0.5).Quantile(0.8) == expected);
}

TEST_CASE("One wild row barely moves the central quantiles") {
  const Table table = Linear(500);
  for (const bool in_target : {true, false}) {
    Table wild = table;
    wild.x.push_back(in_target ? 1e12 : 0);
    wild.y.push_back(in_target ? 0 : 1e12);
    const ConditionalDensity density = wild.Fit();
    CHECK(density.target_facts().remote_rows == (in_target ? 1 : 0));
    for (const double level : {0.1, 0.5, 0.9})
      CHECK(density.At(0).Quantile(level) == Near(table.Fit().At(0).Quantile(level), 0.1));
  }
}

TEST_CASE("Constant columns give a point mass, or the unconditional distribution") {
  Table table = Linear(1000);
  CHECK(Table{std::vector(1000, 7.0), table.y}.Fit().At(0).Quantile(0.05) == 7);
  table.y.assign(1000, 3);
  CHECK(table.Fit().At(3).Quantile(0.9) == Near(1.2816 * std::sqrt(2), 0.2));
  CHECK(table.Fit().At(9).Mean() == table.Fit().At(3).Mean());
}

TEST_CASE("Values outside the data, or in its gaps, are marked") {
  Table table = Linear(1000);
  for (double& y : table.y) y += y > 0 ? 5 : 0;
  const ConditionalDensity density = table.Fit();
  for (const double y : {-100.0, 2.5, 1e300}) {
    CHECK(density.given().Extrapolates(y));
    CHECK(std::isfinite(density.At(y).Mean()));
  }
  for (const double y : table.y) CHECK_FALSE(density.given().Extrapolates(y));
  CHECK_FALSE(density.given().Extrapolates(-0.5));
  CHECK(Summarise(std::vector<double>{1, 2, 2, 3, 9}, false).RowsWithin(2.5, 0.5) == 3);
}

TEST_CASE("Unusable samples are refused") {
  CHECK_REFUSES(Linear(9).Fit(), "at least 10");
  Table table = Linear(20);
  table.y[3] = NAN;
  CHECK_REFUSES(table.Fit(), "the given holds nan");
  table.y.pop_back();
  CHECK_REFUSES(table.Fit(), "the given has 19");
}

}  // namespace
}  // namespace condop::estimator
