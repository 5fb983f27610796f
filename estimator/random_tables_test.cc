#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

#include "base/random.h"
#include "estimator/conditional_density.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

// Of any scale and offset, and by chance tied, whole, constant, clustered or a copy of `other`.
std::vector<double> Column(int rows, const std::vector<double>& other, Random& random) {
  const double scale = random.Chance(0.4) ? 1 : random.LogUniform(1e-100, 1e90);
  const double offset = random.Chance(0.3) ? random.Sign() * scale * random.LogUniform(1, 1e17) : 0;
  const double sigma = random.LogUniform(0.01, 20);
  const double ties = random.Chance(0.4) ? random.Uniform(0, 1.1) : 0;
  const double apart = random.Chance(0.2) ? random.LogUniform(1, 1e20) : 0;
  const double noise = random.Chance(0.5) ? 0 : random.LogUniform(1e-16, 1);
  const bool whole = random.Chance(0.3);
  const bool copy = !other.empty() && random.Chance(0.3);
  std::vector<double> values(rows);
  for (int i = 0; i < rows; ++i) {
    double z = random.Chance(ties) ? 0 : std::exp(std::min(sigma * random.Normal(), 60.0));
    z += apart * random.Integer(0, 2);
    values[i] = copy ? other[i] * (1 + noise * random.Normal())
                     : offset + scale * (whole ? std::round(z) : z);
  }
  return values;
}

bool Sound(const operators::Univariate& p, const Samples& samples, const Options& options) {
  std::vector<double> places = samples.target;
  for (int k = 0; k <= 20; ++k) places.push_back(p.Quantile(k / 20.0));
  bool sound = std::is_sorted(places.end() - 21, places.end()) &&
               std::isfinite(p.Mean() + p.Mode()) && !p.HighestDensityRegion(0.9).empty();
  std::ranges::sort(places);
  double below = 0;
  for (const double x : places) {
    sound = sound && x >= options.bounds.lower && x <= options.bounds.upper && p.Pdf(x) >= 0 &&
            std::isfinite(p.Pdf(x)) && p.Cdf(x) >= below && p.Cdf(x) <= 1;
    below = p.Cdf(x);
  }
  return sound && below > 0.999;
}

// --test_env=TABLES=10000 makes the long run.
TEST_CASE("Any finite table gives a distribution") {
  const char* const tables = std::getenv("TABLES");
  for (int trial = 0; trial < (tables == nullptr ? 300 : std::stoi(tables)); ++trial) {
    CAPTURE(trial);
    Random random{5, static_cast<std::uint64_t>(trial)};
    const auto rows = static_cast<int>(random.LogUniform(10, random.Chance(0.03) ? 20000 : 400));
    Samples samples{Column(rows, {}, random)};
    Options options{.target_type = random.Chance(0.2) && rows < 1000
                                       ? static_cast<TargetType>(random.Integer(1, 2))
                                       : TargetType::kAuto};
    options.effort = Effort::kQuick;
    for (int a = random.Chance(0.2) && rows < 3000 ? random.Integer(1, 4) : 0; a >= 0; --a) {
      options.category[samples.given.size()] = rows < 1000 && random.Chance(0.15);
      samples.given.push_back(Column(rows, samples.target, random));
    }
    for (int i = 1; samples.given.size() > 2 && i < rows; ++i) {
      if (random.Chance(0.1)) samples.given[trial % 3][i] = NAN;
    }
    if (rows > 40 && random.Chance(0.2)) {
      for (int i = 0; i < rows; ++i)
        samples.weight.push_back(i < 20 ? 1 : random.LogUniform(1e-30, 1));
    }
    if (random.Chance(0.15)) options.bounds.lower = std::ranges::min(samples.target);
    if (random.Chance(0.15))
      options.bounds.upper = std::nextafter(std::ranges::max(samples.target), INFINITY);

    const auto sound = [&] {
      const ConditionalDensity density(samples, options);
      return std::ranges::all_of(
          std::array{samples.Given(0), samples.Given(rows - 1),
                     Point(samples.given.size(), -1e300)},
          [&](const Point& given) { return Sound(density.At(given), samples, options); });
    };
    CHECK_NOTHROW(CHECK(sound()));
  }
}

}  // namespace
}  // namespace condop::estimator
