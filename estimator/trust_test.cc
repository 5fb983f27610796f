#include <cmath>
#include <numbers>

#include "base/random.h"
#include "estimator/bands.h"
#include "estimator/diagnostics.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using testing::Near;

// The target is normal about `slope` times a normal given.
Samples Linear(int rows, double slope) {
  Random random{3};
  Samples samples{.given = {{}}};
  for (int i = 0; i < rows; ++i) {
    samples.given[0].push_back(random.Normal());
    samples.target.push_back(slope * samples.given[0].back() + random.Normal());
  }
  return samples;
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
