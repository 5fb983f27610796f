#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "base/random.h"
#include "estimator/conditional_density.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using operators::Univariate;
using testing::Near;

// Each given is uniform on [0, 6].
Samples Simulate(int rows, const std::function<double(const Point&, Random&)>& target,
                 int givens = 1) {
  Random random{7};
  Samples samples;
  samples.given.resize(givens);
  for (int i = 0; i < rows; ++i) {
    for (std::vector<double>& column : samples.given) column.push_back(random.Uniform(0, 6));
    samples.target.push_back(target(samples.Given(i), random));
  }
  return samples;
}

double Width(const Univariate& p) { return p.Quantile(0.95) - p.Quantile(0.05); }

TEST_CASE("An exact relation gives a narrow answer") {
  Samples samples{.given = {{}}};
  for (int y = 1; y <= 200; ++y) {
    samples.target.push_back(2 * y);
    samples.given[0].push_back(y);
  }
  const Univariate p = ConditionalDensity(samples).At(100);
  CHECK(p.Quantile(0.5) == Near(200, 0.2));
  CHECK(Width(p) < 4);
}

TEST_CASE("A narrow ridge has its own width") {
  constexpr double kNoise = 0.002;
  const ConditionalDensity one(Simulate(
      2000, [](const Point& y, Random& r) { return std::sin(y[0]) + kNoise * r.Normal(); }));
  const ConditionalDensity two(Simulate(
      2000,
      [](const Point& y, Random& r) { return std::sin(y[0] / 2) + y[1] / 3 + kNoise * r.Normal(); },
      2));
  for (const double y : {0.5, 1.6, 3.0, 4.0, 5.5}) {
    CHECK(one.At(y).Quantile(0.5) == Near(std::sin(y), kNoise));
    CHECK(std::log(Width(one.At(y)) / (3.29 * kNoise)) == Near(0, std::log(1.3)));
    CHECK(std::log(Width(two.At({y, 3})) / (3.29 * kNoise)) == Near(0, std::log(1.5)));
  }
}

TEST_CASE("A point mass stays exact, and nothing lies below it") {
  const Samples samples =
      Simulate(2000, [](const Point&, Random& r) { return r.Chance(0.6) ? 0 : r.Gamma(1); });
  const Univariate p = ConditionalDensity(samples).At(3);
  CHECK(p.Mass(0) == Near(0.6, 0.04));
  CHECK((p.Quantile(0.5) == 0 && p.Mode() == 0 && p.Cdf(-1e-300) == 0));
  CHECK(p.Pdf(1) == Near(0.4 / std::numbers::e, 0.03));
  CHECK(ConditionalDensity(samples, {TargetType::kContinuous}).At(3).atoms().empty());

  const ConditionalDensity inner(Simulate(
      2000, [](const Point& y, Random& r) { return r.Chance(y[0] / 6) ? 0.5 : r.Normal(); }));
  CHECK(inner.At(1.5).Mass(0.5) == Near(0.25, 0.06));
  CHECK(inner.At(4.5).Mass(0.5) == Near(0.75, 0.06));
  CHECK(inner.At(1.5).Cdf(0) == Near(0.375, 0.06));
}

TEST_CASE("A die has six faces, and a count may take a value not yet seen") {
  const Univariate die = ConditionalDensity(Simulate(600, [](const Point&, Random& r) {
                           return r.Integer(1, 6);
                         })).At(3);
  REQUIRE((die.atoms().size() == 6 && die.nodes().empty()));
  for (int face = 1; face <= 6; ++face) {
    CHECK(die.Mass(face) == Near(1.0 / 6, 0.05));
    CHECK(die.Quantile((face - 0.5) / 6) == face);
  }
  const Samples counts =
      Simulate(200, [](const Point&, Random& r) { return std::floor(2 * r.Gamma(1)); });
  const Univariate count = ConditionalDensity(counts).At(3);
  CHECK(count.Mass(std::ranges::max(counts.target) + 1) > 0);
  CHECK(count.Cdf(-0.5) == 0);
}

TEST_CASE("Rounding alone makes no point mass") {
  const ConditionalDensity density(
      Simulate(3000, [](const Point&, Random& r) { return std::round(20 * r.Normal()); }));
  CHECK((density.target_facts().point_masses.empty() && density.target_facts().whole));
}

TEST_CASE("Bounds give hard edges") {
  const Samples samples = Simulate(2000, [](const Point&, Random& r) { return r.Uniform(); });
  const Univariate p = ConditionalDensity(samples, {.bounds = {0, 1}}).At(3);
  for (const double edge : {0.0, 1.0}) CHECK(p.Pdf(edge) == Near(1, 0.2));
  CHECK((p.Pdf(-1e-9) == 0 && p.Pdf(1 + 1e-9) == 0 && p.Quantile(0) == 0 && p.Quantile(1) == 1));
  CHECK_REFUSES(ConditionalDensity(samples, {.bounds = {0.5, 1}}), "outside the bounds");
}

TEST_CASE("Far modes keep their widths at any distance") {
  for (const double distance : {10.0, 100.0, 1e4, 1e12}) {
    const Samples samples = Simulate(2000, [&](const Point&, Random& r) {
      const double side = r.Sign();
      return distance * side + r.Normal();
    });
    const auto region = ConditionalDensity(samples).At(3).HighestDensityRegion(0.95);
    REQUIRE(region.size() == 2);
    for (const auto& [lower, upper] : region) CHECK(upper - lower == Near(3.92, 0.5));
  }
}

TEST_CASE("Many decades keep their scales") {
  const Univariate p = ConditionalDensity(Simulate(2000, [](const Point&, Random& r) {
                         return std::exp(4 * r.Normal());
                       })).At(3);
  CHECK(std::log(p.Quantile(0.1)) == Near(-4 * 1.2816, std::log(2)));
  CHECK(std::log(p.Quantile(0.9)) == Near(4 * 1.2816, std::log(2)));
}

TEST_CASE("Weights count by their ratios alone") {
  Samples samples = Simulate(400, [i = 0](const Point&, Random&) mutable { return i++ % 2; });
  for (const double x : samples.target) samples.weight.push_back(1 + 2 * x);
  const ConditionalDensity density(samples);
  CHECK(density.At(3).Mean() == Near(0.75, 0.02));
  CHECK(density.effective_rows() == Near(320, 1e-9));

  for (double& weight : samples.weight) weight *= 1e200;
  samples.target.push_back(50);
  samples.given[0].push_back(50);
  samples.weight.push_back(0);
  CHECK(ConditionalDensity(samples).At(3).Mean() == Near(density.At(3).Mean(), 1e-6));
  samples.weight.back() = -1;
  CHECK_REFUSES(ConditionalDensity(samples), "a weight is -1");
}

TEST_CASE("Importance weights move the answer to their distribution") {
  Samples samples = Simulate(20000, [](const Point&, Random& r) { return r.Normal(); });
  for (const double x : samples.target) samples.weight.push_back(std::exp(x));
  CHECK(ConditionalDensity(samples).At(3).Quantile(0.5) == Near(1, 0.1));
}

TEST_CASE("Two givens count alike, in either order, and pairs without rows are marked") {
  Samples samples =
      Simulate(3000, [](const Point& y, Random& r) { return y[0] * y[1] / 6 + r.Normal(); }, 2);
  const double median = ConditionalDensity(samples).At({2, 4.5}).Quantile(0.5);
  CHECK(median == Near(1.5, 0.25));
  std::swap(samples.given[0], samples.given[1]);
  CHECK(ConditionalDensity(samples).At({4.5, 2}).Quantile(0.5) == Near(median, 0.01));

  const ConditionalDensity diagonal(samples.Where(
      [&](std::int64_t i) { return std::abs(samples.given[0][i] - samples.given[1][i]) < 1; }));
  CHECK((diagonal.Extrapolates({1, 5}) && !diagonal.Extrapolates({3, 3})));
  CHECK_REFUSES(diagonal.At(3), "two givens");
  CHECK_REFUSES(ConditionalDensity(samples, {.model = Pretrained::Shipped(1)}),
                "the model takes 1");
}

TEST_CASE("One pass of a shipped operator follows reflections, and is about their average") {
  for (const int givens : {1, 2}) {
    Samples samples =
        Simulate(300, [](const Point& y, Random& r) { return y[0] - 3 + r.Gamma(2) - 2; }, givens);
    const Point at(givens, 2);
    const operators::Univariate answer = ConditionalDensity(samples).At(at);
    // As a user's model, the same file is applied to every reflection.
    const Pretrained copy{std::string(Pretrained::Shipped(givens).bytes())};
    CHECK(ConditionalDensity(samples, {.model = copy}).At(at).Quantile(0.9) ==
          Near(answer.Quantile(0.9), 2e-3));
    for (double& x : samples.target) x = -x;
    // Between the tails, whose balance rests on a sample of the rows.
    const operators::Univariate mirrored = ConditionalDensity(samples).At(at);
    CHECK(mirrored.Pdf(0.5) / mirrored.Pdf(1.8) == Near(answer.Pdf(-0.5) / answer.Pdf(-1.8), 1e-4));
  }
}

TEST_CASE("A category's codes have no order, and small levels are not taken at their word") {
  const auto levels = [](int count, double effect) {
    Samples samples = Simulate(1000, [](const Point&, Random& r) { return r.Normal(); });
    for (int i = 0; i < 1000; ++i) {
      samples.given[0][i] = i % count;
      samples.target[i] += effect * (i % count % 2);
    }
    return ConditionalDensity(samples, {.category = {true}});
  };
  const ConditionalDensity few = levels(6, 5);
  for (int level = 0; level < 6; ++level)
    CHECK(few.At(level).Quantile(0.5) == Near(5 * (level % 2), 0.3));
  CHECK(few.Extrapolates({2.5}));
  CHECK(few.At(2.5).Cdf(2.5) == Near(0.5, 0.05));

  // The levels' own means have a standard deviation of 0.45, all of it noise.
  const ConditionalDensity many = levels(200, 0);
  double squares = 0;
  for (int level = 0; level < 200; ++level)
    squares += std::pow(many.At(level).Quantile(0.5), 2) / 200;
  CHECK(std::sqrt(squares) < 0.25);
}

}  // namespace
}  // namespace condop::estimator
