#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/random.h"
#include "estimator/bands.h"
#include "estimator/diagnostics.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using operators::Univariate;
using testing::Near;
using Kind = Statistic::Kind;

// The target is normal about `slope` times a normal given.
Samples Linear(int rows, double slope, std::uint64_t seed = 3) {
  Random random{seed};
  Samples samples{.given = {{}}};
  for (int i = 0; i < rows; ++i) {
    samples.given[0].push_back(random.Normal());
    samples.target.push_back(slope * samples.given[0].back() + random.Normal());
  }
  return samples;
}

double NormalCdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

// Cut off at `reach` standard deviations. With `zero`, that much of it is moved to 0.
Univariate Normal(double mean, double deviation = 1, double reach = 5, double zero = 0) {
  std::vector<double> nodes;
  std::vector<double> density;
  for (int k = -25; k <= 25; ++k) {
    const double z = reach * k / 25;
    nodes.push_back(mean + deviation * z);
    density.push_back((1 - zero) * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi) /
                      deviation);
  }
  return {nodes, density, {{0, zero}}};
}

using Rule = std::function<Univariate(double given)>;

struct ByRule final : Conditional {
  explicit ByRule(Rule rule) : rule(std::move(rule)) {}
  [[nodiscard]] Univariate At(const Point& given) const override { return rule(given[0]); }
  [[nodiscard]] const TargetFacts& target_facts() const override { return facts; }

  Rule rule;
  TargetFacts facts;
};

Diagnostics CheckRule(const Samples& samples, const Rule& rule, const Units& units = {}) {
  const Fitter fit = [&](const Samples&) { return std::make_unique<ByRule>(rule); };
  return Diagnose(Canonical(samples), {false}, fit, {}, {}, units);
}

bool Finds(const Diagnostics& result, Kind kind, int axis) {
  return std::ranges::any_of(
      result.faults, [&](const Fault& f) { return f.statistic.kind == kind && f.axis == axis; });
}

TEST_CASE("The scores of a normal model are those of theory") {
  const Diagnostics result = Diagnose(Linear(5000, 1), {});
  CHECK(result.unconditional.log_score == Near(std::log(32), 0.01));
  // The gain is the mutual information, and a normal's CRPS is sigma / sqrt(pi).
  CHECK(result.unconditional.log_score - result.ours.log_score == Near(std::log(2) / 2, 0.03));
  CHECK(result.ours.crps == Near(std::numbers::inv_sqrtpi, 0.02));
  CHECK(result.unconditional.crps == Near(std::numbers::sqrt2 * std::numbers::inv_sqrtpi, 0.03));
  CHECK(result.plug_in.crps == Near(result.ours.crps, 0.015));
  CHECK(result.by_given[0][2].given.lower == Near(-0.253, 0.06));
}

TEST_CASE("The PIT is uniform at point masses too") {
  Samples samples = Linear(4000, 1);
  for (double& x : samples.target) x = x > 1 ? 1 : 0;
  for (const double share : Diagnose(samples, {}).pit) CHECK(share == Near(0.1, 0.02));
}

TEST_CASE("Right forecasts pass, and their standard errors are those of theory") {
  int failed = 0;
  for (int seed = 0; seed < 60; ++seed)
    failed += CheckRule(Linear(400, 1, seed), [](double y) { return Normal(y); }).Passed() ? 0 : 1;
  CHECK(failed <= 1);
  const Diagnostics result = Diagnose(Linear(2500, 1), {});
  CHECK(result.Passed());
  CHECK(result.coverage.comparisons[0].error == Near(1.0 / 50, 0.001));
  CHECK(result.coverage.comparisons[1].error == Near(0.5 / 50, 0.0001));
}

TEST_CASE("Each kind of wrong forecast fails, by its own fault") {
  Samples samples = Linear(3000, 1);
  CHECK(Finds(CheckRule(samples, [](double y) { return Normal(y + 0.15); }), Kind::kMean, -1));
  CHECK(Finds(CheckRule(samples, [](double y) { return Normal(y, 0.85); }), Kind::kInside, -1));
  CHECK(Finds(CheckRule(samples, [](double y) { return Normal(y, 1.2); }), Kind::kInside, -1));
  CHECK(Finds(CheckRule(samples, [](double y) { return Normal(y, 1.05, 1.9); }), Kind::kAbove, -1));
  const Diagnostics blind =
      CheckRule(samples, [](double) { return Normal(0, std::numbers::sqrt2); });
  CHECK((blind.behind_plug_in && Finds(blind, Kind::kMean, 0) && !Finds(blind, Kind::kMean, -1)));
  const Diagnostics edge = CheckRule(samples, [](double y) { return Normal(std::min(y, 1.5)); });
  REQUIRE(Finds(edge, Kind::kMean, 0));
  CHECK(edge.faults[0].given.lower == Near(1.645, 0.1));

  for (std::size_t i = 0; i < samples.target.size(); i += 5) samples.target[i] = 0;
  CHECK(CheckRule(samples, [](double y) { return Normal(y, 1, 5, 0.2); }).Passed());
  CHECK(Finds(CheckRule(samples, [](double y) { return Normal(y, 1, 5, 0.26); }), Kind::kMass, -1));
}

TEST_CASE("A rare event's forecast fails when it is far off, and not because none happened") {
  Samples samples = Linear(10'000, 0);
  for (int i = 0; i < 10'000; ++i) samples.target[i] = i < 10 ? 1 : 0;
  const auto chance = [&](double p) {
    return CheckRule(samples, [p](double) { return Univariate({}, {}, {{0, 1 - p}, {1, p}}); });
  };
  CHECK(chance(0.001).Passed());
  CHECK(Finds(chance(0.003), Kind::kMass, -1));
}

TEST_CASE("Rows of one group count as one piece of evidence") {
  // 40 groups of 50. A group's effect has a variance of 1, as the noise does.
  Samples samples = Linear(2000, 0);
  const Samples effects = Linear(40, 0, 4);
  std::vector<double> groups;
  for (int i = 0; i < 2000; ++i) {
    groups.push_back(i % 40);
    samples.target[i] += effects.target[i % 40];
    samples.given[0][i] = effects.given[0][i % 40];
  }
  const Rule right = [](double) { return Normal(0, std::numbers::sqrt2); };
  const Diagnostics result =
      CheckRule(samples, right, FindUnits(Canonical(samples), {false}, RowOrder(samples, groups)));
  CHECK(result.Passed());
  CHECK(result.coverage.comparisons[0].error == Near(1 / std::sqrt(40), 0.04));
  CHECK_FALSE(CheckRule(samples, right).Passed());
}

TEST_CASE("One random walk foretells another only if neighbours are split up") {
  Samples samples = Linear(2000, 0);
  std::partial_sum(samples.target.begin(), samples.target.end(), samples.target.begin());
  std::partial_sum(samples.given[0].begin(), samples.given[0].end(), samples.given[0].begin());
  const auto gain = [&](HoldOut split) {
    const Diagnostics result = Diagnose(samples, Options(), {}, split);
    return result.unconditional.log_score - result.ours.log_score;
  };
  CHECK(gain(HoldOut::kRandom) > 0.3);
  CHECK(gain(HoldOut::kAuto) < 0.1);
}

// Least squares, with a known spread, and a bias that more rows do not cure.
Fitter Line(double bias) {
  return [bias](const Samples& rows) {
    const auto x = Eigen::ArrayXd::Map(rows.target.data(), rows.size());
    const auto y = Eigen::ArrayXd::Map(rows.given[0].data(), rows.size());
    const double slope = ((y - y.mean()) * x).sum() / (y - y.mean()).square().sum();
    return std::make_unique<ByRule>([=, intercept = x.mean() - slope * y.mean()](double given) {
      return Normal(intercept + slope * given + bias * std::sin(2 * given));
    });
  };
}

TEST_CASE("Bands cover the truth whether or not the halves share a bias") {
  for (const double bias : {0.0, 0.3}) {
    double means = 0;
    for (int seed = 0; seed < 20; ++seed) {
      const Samples samples = Canonical(Linear(2000, 1, seed));
      const auto whole = Line(bias)(samples);
      const Bands bands(*whole, samples, Line(bias), 8);
      for (int k = -9; k <= 9; k += 2) {
        const auto [lower, upper] = bands.At({k / 6.0}, 0.9).Mean();
        means += lower < k / 6.0 && k / 6.0 < upper ? 1.0 / 200 : 0;
      }
    }
    CAPTURE(bias);
    CHECK(means == Near(0.9, 0.08));
  }
}

TEST_CASE("A point mass's band is about a binomial's") {
  Samples samples = Linear(2000, 0);
  for (double& x : samples.target) x = std::max(x, -0.5);
  std::ranges::fill(samples.given[0], 1);
  const ConditionalDensity density(samples);
  const auto [lower, upper] = Bands(density, samples, {}).At({1}, 0.9).Mass(-0.5);
  const double p = NormalCdf(-0.5);
  CHECK((lower < p && p < upper));
  CHECK(upper - lower == Near(2 * 1.645 * std::sqrt(p * (1 - p) / 2000), 0.012));
}

TEST_CASE("A band is about as wide as the error of a median, and follows its level") {
  const Samples samples = Linear(1000, 0);
  const ConditionalDensity density(samples);
  const Bands bands(density, samples, {});
  const auto reach = [&](double level) {
    const auto [lower, upper] = bands.At({0}, level).Quantile(0.5);
    return (upper - lower) / 2;
  };
  // One standard error: 1 / sqrt(n) for the mean of all rows, and 0.09 for the median of a fifth.
  CHECK((reach(0.6827) > 0.03 && reach(0.6827) < 0.09));
  CHECK(reach(0.9545) == Near(2 * reach(0.6827), 1e-4));
  CHECK_REFUSES(Bands(density, Linear(15, 0), {}), "at least 20 rows");
}

}  // namespace
}  // namespace condop::estimator
