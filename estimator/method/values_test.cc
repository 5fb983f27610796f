#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "estimator/method/made_up_tables.h"
#include "estimator/method/method.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using operators::Univariate;
using testing::Near;

Point Uniform(int /*row*/, Random& r) { return {r.Uniform()}; }
Point Normal(int /*row*/, Random& r) { return {r.Normal()}; }
double Linear(const Point& y, Random& r) { return y[0] + r.Normal(); }

FittedMethod Fit(const Samples& samples, const Options& options = {}) {
  return FitMethod(Canonical(samples), options);
}

double Width(const Univariate& p) { return p.Quantile(0.95) - p.Quantile(0.05); }

// The predicted total over the observed one.
double Balance(const FittedMethod& fit, const Samples& samples) {
  double sum = 0;
  for (std::int64_t i = 0; i < samples.size(); i += 10) sum += 10 * fit.At(samples.Given(i)).Mean();
  return sum / std::reduce(samples.target.begin(), samples.target.end());
}

TEST_CASE("Levels have effects of their own, in location and in spread") {
  const FittedMethod fit =
      Fit(MadeUp(
              9000, [](int i, Random&) { return Point{static_cast<double>(i % 150)}; },
              [](const Point& y, Random& r) {
                return (y[0] == 4 ? -8 : 0) + (std::fmod(y[0], 3) == 0 ? 6 : 1) * r.Normal();
              }),
          {.category = {true}});
  CHECK(fit.At({4}).Mean() == Near(-8, 0.5));
  CHECK(fit.At({5}).Mean() == Near(0, 0.2));
  CHECK(Width(fit.At({5})) == Near(3.29, 0.8));
  CHECK(Width(fit.At({6})) == Near(19.7, 4.5));
}

TEST_CASE("One level among hundreds that are alike gets none of their probability") {
  for (int seed = 0; seed < 6; ++seed) {
    const FittedMethod fit =
        Fit(MadeUp(
                10'000, [](int i, Random&) { return Point{static_cast<double>(i % 250)}; },
                [](const Point& y, Random& r) { return (y[0] == 7 ? 10 : 0) + r.Normal(); }, seed),
            {.category = {true}});
    CHECK(fit.At({7}).Cdf(5) < 0.01);
  }
}

TEST_CASE("A cycle is followed, in counts and among other givens too") {
  const auto wave = [](double y) { return std::sin(2 * std::numbers::pi * 40 * y); };
  const auto noisy = [&](const Point& y, Random& r) { return 4 * wave(y[0]) + r.Normal(); };
  constexpr double kPeak = 10.25 / 40;
  const FittedMethod one = Fit(MadeUp(3000, Uniform, noisy));
  CHECK(one.At({kPeak}).Mean() == Near(4, 0.7));
  CHECK(one.direct.has_value());
  const auto three = [](int, Random& r) { return Point{r.Uniform(), r.Uniform(), r.Uniform()}; };
  CHECK(Fit(MadeUp(3000, three, noisy), {.effort = Effort::kQuick}).At({kPeak, 0.5, 0.5}).Mean() ==
        Near(4, 0.7));
  const FittedMethod events = Fit(
      MadeUp(4000, Uniform,
             [&](const Point& y, Random& r) { return r.Chance(0.5 + 0.45 * wave(y[0])) ? 1 : 0; }),
      {.effort = Effort::kQuick});
  CHECK(events.At({kPeak}).Mass(1) == Near(0.95, 0.15));
}

TEST_CASE("Several narrow branches keep their widths") {
  constexpr double kNoise = 0.004;
  const FittedMethod fit = Fit(MadeUp(2000, Uniform, [](const Point& y, Random& r) {
    const int branch = r.Integer(-1, 1);
    return branch * (1 + 2 * y[0]) + kNoise * r.Normal();
  }));
  // A cell of the operator's grid is 25 times the noise.
  double length = 0;
  for (const auto [lower, upper] : fit.At({0.5}).HighestDensityRegion(0.8)) length += upper - lower;
  CHECK(length < 2 * 3 * 2.56 * kNoise);
}

TEST_CASE("A smooth table takes the fast path, and its median never falls") {
  const FittedMethod fit = Fit(MadeUp(2000, Uniform, [](const Point& y, Random& r) {
    return 10 * y[0] / (y[0] + 0.03) + 6 * y[0] + r.Normal();
  }));
  CHECK(fit.direct.has_value());
  for (int k = 1; k < 100; ++k)
    CHECK(fit.At({k / 100.0}).Quantile(0.5) > fit.At({(k - 1) / 100.0}).Quantile(0.5));
}

TEST_CASE("One more row moves no quantile far, at the sizes where finer grids come in") {
  for (const int rows : {1500, 3000, 5000, 6000, 50'000, 100'000}) {
    CAPTURE(rows);
    const auto comb = [](const Point& y, Random& r) {
      const double tooth = r.Integer(0, 12);
      return y[0] + tooth + 0.15 * r.Normal();
    };
    const Univariate before = Fit(MadeUp(rows - 1, Uniform, comb)).At({0.3});
    const Univariate after = Fit(MadeUp(rows + 1, Uniform, comb)).At({0.3});
    for (int k = 0; k < 50; ++k)
      CHECK(after.Cdf(k / 4.0) == Near(before.Cdf(k / 4.0), 0.5 / std::sqrt(rows)));
  }
}

TEST_CASE("Counts have a probability on each whole number, at any range") {
  const FittedMethod fit = Fit(MadeUp(
      8000, Uniform, [](const Point& y, Random& r) { return Poisson(std::exp(6 * y[0] - 1), r); }));
  CHECK(fit.target_facts().whole);
  CHECK(fit.At({1.0 / 6}).Mass(0) == Near(1 / std::numbers::e, 0.05));
  CHECK(fit.At({0}).Cdf(-1) == 0);
  const Univariate many = fit.At({0.9});
  const double mean = std::exp(4.4);
  CHECK(many.Mass(81) == Near(std::exp(81 * 4.4 - mean - std::lgamma(82)), 0.005));
  CHECK((many.Quantile(0.3) == std::round(many.Quantile(0.3)) && many.Mass(1e6) > 0));
  CHECK_REFUSES(Fit(MadeUp(50, Uniform, Linear), {TargetType::kCount}), "whole numbers");
}

TEST_CASE("Amounts beside a point mass stay continuous, positive and in balance") {
  const Samples claims = MadeUp(6000, Uniform, [](const Point& y, Random& r) {
    return r.Chance(0.1 + 0.1 * y[0]) ? std::round(std::exp(7 + 1.5 * r.Normal())) : 0;
  });
  const FittedMethod fit = Fit(claims);
  const Univariate p = fit.At({0.5});
  CHECK((p.Mass(0) == Near(0.85, 0.02) && p.Pdf(1234.5) > 1e-5 && p.Cdf(-1e-9) == 0));
  CHECK(Balance(fit, claims) == Near(1, 0.04));
}

TEST_CASE("Only a trace lies beyond a suggested bound, and nothing is impossible") {
  const Univariate share =
      Fit(MadeUp(400, Uniform, [](const Point&, Random& r) { return r.Uniform(); })).At({0.5});
  CHECK((share.Cdf(0) == 0 && share.Cdf(1) == 1));
  for (const double x : {-0.1, 1.1, 1e9}) CHECK((share.Pdf(x) > 0 && share.Pdf(x) < 1e-7));
  // These are all positive by chance, and suggest no bound.
  const Samples far = MadeUp(60, Uniform, [](const Point&, Random& r) { return 3 + r.Normal(); });
  REQUIRE(std::ranges::min(far.target) > 0);
  CHECK(Fit(far).At({0.5}).Cdf(0) > 1e-6);
}

TEST_CASE("Means hold over many decades, and rare events add up") {
  const FittedMethod prices =
      Fit(MadeUp(
              300, [](int i, Random&) { return Point{static_cast<double>(i % 3)}; },
              [](const Point& y, Random& r) { return std::pow(1000, y[0]) * r.Gamma(10) / 10; }),
          {.category = {true}});
  CHECK(prices.At({0}).Mean() == Near(1, 0.12));
  const Samples rare =
      MadeUp(30'000, Uniform, [](const Point&, Random& r) { return r.Chance(5e-4) ? 1 : 0; });
  CHECK(Balance(Fit(rare), rare) == Near(1, 0.06));
}

TEST_CASE("A mean is proportional to the exposure, within the rows' range and beyond it") {
  for (const int others : {0, 2}) {
    const auto givens = [&](int, Random& r) {
      Point y(others + 1);
      for (double& value : y) value = r.Uniform();
      y.push_back(r.LogUniform(0.1, 10));
      return y;
    };
    const FittedMethod fit = Fit(MadeUp(3000, givens,
                                        [](const Point& y, Random& r) {
                                          return Poisson(y.back() * std::exp(2 * y[0] - 1), r);
                                        }),
                                 {.effort = Effort::kQuick, .exposure = true});
    const auto at = [&](double exposure) {
      Point y(others + 1, 0.5);
      y.push_back(exposure);
      return fit.At(y);
    };
    CHECK(at(1).Mean() == Near(1, 0.12));
    CHECK(at(1).Mass(0) == Near(1 / std::numbers::e, 0.06));
    for (const double exposure : {0.001, 0.3, 7.0, 1000.0})
      CHECK(at(exposure).Mean() / exposure == Near(at(1).Mean(), 1e-6));
  }
}

TEST_CASE("The excess log loss of a normal linear model is small") {
  for (const auto& [rows, tables, most] :
       {std::tuple(100, 30, 0.035), {1000, 16, 0.005}, {10'000, 8, 0.001}}) {
    double excess = 0;
    for (int table = 0; table < tables; ++table) {
      const FittedMethod fit = Fit(MadeUp(rows, Normal, Linear, 100 + table));
      // By the midpoint rule, in the given and in the noise.
      for (int i = -40; i <= 40; ++i) {
        const Univariate p = fit.At({i / 10.0});
        for (int j = -45; j <= 45; ++j) {
          const double truth = std::exp(-j * j / 200.0) / std::sqrt(2 * std::numbers::pi);
          excess += std::exp(-i * i / 200.0) / std::sqrt(2 * std::numbers::pi) * truth *
                    std::log(truth / p.Pdf((i + j) / 10.0)) / 100 / tables;
        }
      }
    }
    MESSAGE(rows, " rows: ", excess);
    CHECK(excess <= most);
  }
}

}  // namespace
}  // namespace condop::estimator
