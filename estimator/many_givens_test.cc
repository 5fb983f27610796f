#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/random.h"
#include "estimator/table_model.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using testing::Near;

// The givens are independent standard normals.
Samples Draw(int rows, int givens, const std::function<double(Point&, Random&)>& target,
             std::uint64_t seed = 1) {
  Random random{seed};
  Samples samples{.given = std::vector<std::vector<double>>(givens)};
  for (int i = 0; i < rows; ++i) {
    Point y(givens);
    for (double& value : y) value = random.Normal();
    samples.target.push_back(target(y, random));
    for (int a = 0; a < givens; ++a) samples.given[a].push_back(y[a]);
  }
  return samples;
}

Options Quick() { return {.effort = Effort::kQuick}; }

double Mean(const Point& y) { return y[0] + std::sin(2 * y[1]) + y[2] * y[3]; }
double Deviation(const Point& y) { return 0.5 * std::exp(0.4 * y[4]); }
double Curved(Point& y, Random& random) { return Mean(y) + Deviation(y) * random.Normal(); }

TEST_CASE("Five useful givens among twenty come near the true density, with honest intervals") {
  const ConditionalDensity density(Draw(1000, 20, Curved));
  const Samples test = Draw(2000, 20, Curved, 2);
  double excess = 0;
  double covered = 0;
  for (int i = 0; i < 2000; ++i) {
    const Point y = test.Given(i);
    const operators::Univariate p = density.At(y);
    const double t = (test.target[i] - Mean(y)) / Deviation(y);
    excess -= (t * t / 2 +
               std::log(std::sqrt(2 * std::numbers::pi) * Deviation(y) * p.Pdf(test.target[i]))) /
              2000;
    covered += std::abs(p.Cdf(test.target[i]) - 0.5) < 0.45 ? 1.0 / 2000 : 0;
  }
  // Missing the product alone would cost 0.8 nats, and the changing spread 0.16.
  CHECK(excess < 0.15);
  CHECK(covered == Near(0.9, 0.03));
}

TEST_CASE("The rows' order changes no bit, and a saved fit answers as the fresh one") {
  Samples samples = Draw(300, 5, Curved);
  for (int i = 0; i < 300; i += 7) samples.given[i % 5][i] = NAN;
  const table::Schema schema{{"x"}, {{"a"}, {"b"}, {"c"}, {"d"}, {"e"}}};
  const TableModel model =
      TableModel::Fit(TrainingTable{schema, samples}, {.effort = Effort::kQuick});
  std::ranges::reverse(samples.target);
  for (std::vector<double>& column : samples.given) std::ranges::reverse(column);
  const TableModel reversed =
      TableModel::Fit(TrainingTable{schema, samples}, {.effort = Effort::kQuick});
  CHECK((reversed.Encode() == model.Encode()));
  const Point y = {0.3, NAN, 1, -1, 0};
  CHECK(TableModel::Parse(model.Encode()).At(y).distribution->density() ==
        model.At(y).distribution->density());
}

TEST_CASE("A row has the same answer alone as in a batch, among rows that lack givens") {
  const auto field = [](const char* name) { return table::Field{name}; };
  const TableModel model = TableModel::Fit(
      TrainingTable{{.target = field("x"), .given = {field("a"), field("b"), field("c")}},
                    Draw(300, 3, [](Point& y, Random& random) { return y[0] + random.Normal(); })},
      {.effort = Effort::kQuick});
  Random random{4};
  Queries queries{3, std::vector<double>(3L * 2500)};
  for (double& value : queries.values) value = random.Uniform() < 0.01 ? NAN : random.Normal();
  const std::vector<double> medians = model.Quantiles(queries, std::array{0.5});
  for (std::size_t row = 0; row < queries.size(); row += 7)
    CHECK(medians[row] == model.density().At(queries[row]).Quantile(0.5));
}

TEST_CASE("Point masses, bounds and weights hold with many givens") {
  Samples samples = Draw(2000, 3, [](Point& y, Random& random) {
    return random.Chance(1 / (1 + std::exp(2 * y[0]))) ? 0 : random.Uniform(0, 3);
  });
  // Weighting the zeros three times turns even odds into three to one.
  for (const double x : samples.target) samples.weight.push_back(x == 0 ? 3 : 1);
  const ConditionalDensity density(samples, {.bounds = {0, 3}, .effort = Effort::kQuick});
  const operators::Univariate p = density.At({0, 0, 0});
  CHECK(p.Mass(0) == Near(0.75, 0.06));
  CHECK((p.Quantile(0) == 0 && p.Quantile(1) <= 3));
  CHECK((p.Cdf(1.5) - p.Mass(0)) / (1 - p.Mass(0)) == Near(0.5, 0.1));
  CHECK(density.At({2, 0, 0}).Mass(0) < 0.15);
}

TEST_CASE("A rare event, and a point mass far from the rest, keep their probabilities") {
  // The mean predicted mass at x, over the share of the rows that have it.
  const auto ratio = [](const std::function<double(Point&, Random&)>& target, double x) {
    const Samples samples = Draw(8000, 3, target);
    const ConditionalDensity density(samples, Quick());
    const Samples test = Draw(200, 3, target, 2);
    double sum = 0;
    for (int i = 0; i < 200; ++i) sum += density.At(test.Given(i)).Mass(x) / 200;
    return sum * 8000 / static_cast<double>(std::ranges::count(samples.target, x));
  };
  CHECK(ratio([](Point&, Random& random) { return random.Chance(0.003); }, 1) == Near(1, 0.5));
  CHECK(
      ratio([](Point&, Random& random) { return random.Chance(0.3) ? 0 : 1000 + random.Normal(); },
            0) == Near(1, 0.06));
}

TEST_CASE("A posterior under a uniform prior keeps most of its height at the prior's edge") {
  const auto simulate = [](Point& y, Random& random) {
    const double x = random.Uniform(-1, 1);
    y[0] = x + 0.2 * random.Normal();
    return x;
  };
  const ConditionalDensity density(Draw(2000, 3, simulate),
                                   {.bounds = {-1, 1}, .effort = Effort::kQuick});
  // Half a normal, whose mean is 0.16 from the edge.
  for (const double side : {-1, 1}) {
    const operators::Univariate p = density.At({side, 0, 0});
    CHECK(p.Mean() == Near(side * 0.84, 0.02));
    // The truth is 3.99. Without truncation the answer fades to half of that.
    CHECK(p.Pdf(side * 0.999) > 2.7);
  }
}

TEST_CASE("Far modes stay narrow") {
  const ConditionalDensity density(
      Draw(2000, 3, [](Point&, Random& random) { return 100 * random.Sign() + random.Normal(); }),
      Quick());
  const std::vector<operators::Interval> region = density.At({0, 0, 0}).HighestDensityRegion(0.95);
  REQUIRE(region.size() == 2);
  for (const auto& [lower, upper] : region) CHECK(upper - lower == Near(3.92, 0.5));
}

TEST_CASE("Thousands of levels get shrunken effects of their own") {
  const auto effect = [](double level) { return 3 * std::sin(level * level); };
  Options options = Quick();
  options.category[0] = true;
  const ConditionalDensity density(Draw(16'000, 3,
                                        [&](Point& y, Random& random) {
                                          y[0] = random.Integer(0, 1999);
                                          return effect(y[0]) + y[1] + random.Normal();
                                        }),
                                   options);
  double squares = 0;
  for (int level = 0; level < 200; ++level)
    squares +=
        std::pow(density.At({static_cast<double>(level), 0, 0}).Mean() - effect(level), 2) / 200;
  CHECK(squares < 0.25);  // A level's own mean of about 8 rows errs by 0.15; ignoring it, by 4.5.
  const operators::Univariate unseen = density.At({-1, 0, 0});
  CHECK(unseen.Quantile(0.95) - unseen.Quantile(0.05) > 6);
  CHECK(density.Extrapolates({-1, 0, 0}));
}

TEST_CASE("A missing given is learned from where it is common, and else integrated out") {
  const ConditionalDensity density(Draw(2000, 4,
                                        [](Point& y, Random& random) {
                                          y[1] = 0.8 * y[0] + 0.6 * y[1];
                                          if (y[2] > 1) y[2] = NAN;
                                          return 2 * y[1] + (std::isnan(y[2]) ? 5 : 0) +
                                                 0.5 * random.Normal();
                                        }),
                                   Quick());
  CHECK(density.At({0, 0, NAN, 0}).Mean() == Near(5, 0.3));
  // Given y0 = 1, y1 is normal about 0.8 with deviation 0.6, so x is about 1.6 with 1.3.
  const operators::Univariate p = density.At({1, NAN, 0, 0});
  CHECK(p.Mean() == Near(1.6, 0.25));
  CHECK(p.Quantile(0.841) - p.Quantile(0.159) == Near(2.6, 0.35));
  CHECK_FALSE(density.Extrapolates({1, NAN, 0, 0}));
  CHECK(density.Extrapolates({2, -2, 0, 0}));
}

TEST_CASE("A check gives each given its conditional information, and noise none") {
  const Diagnostics noise =
      Diagnose(Draw(600, 6, [](Point&, Random& random) { return random.Normal(); }), Quick());
  CHECK(noise.unconditional.log_score - noise.ours.log_score < 0.005);
  const Diagnostics result = Diagnose(
      Draw(1000, 3, [](Point& y, Random& random) { return y[0] + 0.5 * y[1] + random.Normal(); }),
      Quick());
  CHECK(result.worth[0].mean == Near(std::log(2) / 2, 0.07));
  CHECK(result.worth[1].mean == Near(std::log(1.25) / 2, 0.04));
  CHECK(result.worth[2].mean == Near(0, 0.01));
}

TEST_CASE("A band of many givens is about as wide as the error of a regression") {
  const Samples samples =
      Draw(400, 3, [](Point& y, Random& random) { return y[0] + y[1] + random.Normal(); });
  const ConditionalDensity density(samples, Quick());
  const auto [lower, upper] = Bands(density, samples, Quick()).At({1, 0, 0}, 0.9).Quantile(0.5);
  CHECK((lower < 1 && 1 < upper));
  CHECK((upper - lower > 0.2 && upper - lower < 0.9));  // Least squares has 0.23.
}

}  // namespace
}  // namespace condop::estimator
