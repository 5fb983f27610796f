// How often the bands cover the truth, on worlds x = m(y) + s(y) e with random curves and noise.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "densities/sample_statistics.h"
#include "estimator/bands.h"
#include "experiments/pretraining/shapes.h"
#include "io/terminal/program.h"

namespace condop::benchmarks {
namespace {

constexpr std::array kLevels = {0.5, 0.9};

// The shares covered, for each level: of quantiles, then of densities.
Eigen::Array22d Covered(int rows, int givens, Random& random) {
  const experiments::Curve mean(random);
  const experiments::Curve second(random);
  const experiments::Curve log_scale(random);
  const experiments::Noise noise = experiments::RandomNoise(random);
  const double signal = random.LogUniform(0.3, 3);
  const auto target = [&](const estimator::Point& y, double e) {
    return signal * (mean(y[0]) + (givens == 2 ? second(y[1]) / 2 : 0)) +
           std::exp(0.3 * log_scale(y[0])) * e;
  };
  estimator::Samples samples;
  samples.given.resize(givens);
  for (int i = 0; i < rows; ++i) {
    for (std::vector<double>& column : samples.given) column.push_back(random.Normal());
    samples.target.push_back(target(samples.Given(i), noise(random)));
  }
  std::vector<double> draws(200'000);
  for (double& draw : draws) draw = noise(random);
  std::ranges::sort(draws);

  const estimator::ConditionalDensity density(samples);
  const estimator::Bands bands(density, samples, {});
  Eigen::Array22d shares = Eigen::Array22d::Zero();
  const auto share = [](operators::Interval band, double truth) {
    return band.lower <= truth && truth <= band.upper ? 1.0 / 9 : 0;
  };
  for (estimator::Point y : {estimator::Point{-0.67, 0}, {0, 0.67}, {0.67, -0.67}}) {
    y.resize(givens);
    const auto truth = [&](double p) { return target(y, densities::SortedQuantile(draws, p)); };
    for (int k = 0; k < 2; ++k) {
      const estimator::Band band = bands.At(y, kLevels[k]);
      for (const double p : {0.1, 0.5, 0.9}) {
        shares(k, 0) += share(band.Quantile(p), truth(p));
        shares(k, 1) += share(band.Pdf(truth(p)), 0.04 / (truth(p + 0.02) - truth(p - 0.02)));
      }
    }
  }
  return shares;
}

}  // namespace
}  // namespace condop::benchmarks

int main(int argc, char** argv) {
  using namespace condop;
  CLI::App app("Measures the bands' coverage on simulations.", "calibration");
  int worlds = 60;
  int givens = 1;
  std::uint64_t seed = 3;  // The bands' factor was set on others.
  std::vector<int> sizes = {200, 2000, 20000};
  app.add_option("--worlds", worlds)->check(CLI::PositiveNumber)->capture_default_str();
  app.add_option("--givens", givens)->check(CLI::Range(1, 2))->capture_default_str();
  app.add_option("--rows", sizes)->check(CLI::Range(20, 1'000'000));
  app.add_option("--seed", seed)->capture_default_str();
  return io::RunProgram(app, argc, argv, [&] {
    fmt::print("  rows  nominal  quantiles  densities\n");
    for (const int rows : sizes) {
      Eigen::Array22d shares = Eigen::Array22d::Zero();
      for (int world = 0; world < worlds; ++world) {
        Random random{seed, static_cast<std::uint64_t>(rows), static_cast<std::uint64_t>(world)};
        shares += benchmarks::Covered(rows, givens, random) * 100 / worlds;
      }
      for (int k = 0; k < 2; ++k) {
        fmt::print("{:6} {:7.0f}% {:9.1f}% {:9.1f}%\n", rows, 100 * benchmarks::kLevels[k],
                   shares(k, 0), shares(k, 1));
      }
    }
    return 0;
  });
}
