// How often the bands cover the truth, on worlds x = m(y) + s(y) e with random curves and noise. In
// every other world x is cut off below, which gives it a point mass. The truth is exact.

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/laplace.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <ranges>
#include <variant>

#include "densities/sample_statistics.h"
#include "estimator/bands.h"
#include "experiments/pretraining/shapes.h"
#include "io/terminal/program.h"

namespace condop::benchmarks {
namespace {

namespace math = boost::math;
using estimator::Point;

class World {
 public:
  World(int index, int givens, Random& random)
      : kind_(index % 5), log_scale_(random), signal_(random.LogUniform(0.3, 3)) {
    // Any further givens are noise.
    for (int a = 0; a < std::min(givens, 4); ++a) curves_.emplace_back(random);
    noise_ = std::array<Noise, 5>{math::normal(), math::students_t(5),
                                  math::gamma_distribution(4.0, 0.5), math::laplace(0, 0.7),
                                  math::lognormal(0.5, 0.5)}[kind_];
  }

  [[nodiscard]] double Draw(const Point& y, Random& random) const {
    const double e = kind_ == 1   ? random.Normal() / std::sqrt(random.Gamma(2.5) / 2.5)
                     : kind_ == 2 ? random.Gamma(4) / 2
                                  : NoiseQuantile(random.Uniform());
    return Location(y) + Scale(y) * e;
  }
  [[nodiscard]] double Quantile(const Point& y, double p) const {
    return Location(y) + Scale(y) * NoiseQuantile(p);
  }
  [[nodiscard]] double Pdf(const Point& y, double p) const {
    return std::visit([&](const auto& e) { return pdf(e, quantile(e, p)); }, noise_) / Scale(y);
  }
  [[nodiscard]] double Cdf(const Point& y, double x) const {
    const double t = (x - Location(y)) / Scale(y);
    return std::visit([&](const auto& e) { return t > support(e).first ? cdf(e, t) : 0; }, noise_);
  }
  // Of max(x, floor), by the midpoint rule for the CDF's integral below the floor.
  [[nodiscard]] double Mean(const Point& y, double floor) const {
    constexpr int kSteps = 2000;
    double sum = Location(y) + Scale(y) * std::visit([](const auto& e) { return mean(e); }, noise_);
    const double step = (floor - Quantile(y, 1e-7)) / kSteps;
    for (int k = 0; step > 0 && k < kSteps; ++k) sum += step * Cdf(y, floor - (k + 0.5) * step);
    return sum;
  }

 private:
  using Noise = std::variant<math::normal, math::students_t, math::gamma_distribution<>,
                             math::laplace, math::lognormal>;

  [[nodiscard]] double NoiseQuantile(double p) const {
    return std::visit([&](const auto& e) { return quantile(e, p); }, noise_);
  }
  [[nodiscard]] double Location(const Point& y) const {
    double sum = 0;
    for (int a = 0; a < std::ssize(curves_); ++a) sum += curves_[a](y[a]) / (a + 1);
    return signal_ * sum;
  }
  [[nodiscard]] double Scale(const Point& y) const { return std::exp(0.3 * log_scale_(y[0])); }

  int kind_;
  experiments::Curve log_scale_;
  double signal_;
  std::vector<experiments::Curve> curves_;
  Noise noise_;
};

// How many bands of each world covered the truth.
class Share {
 public:
  void Add(int world, operators::Interval band, double truth) {
    Count& count = worlds_[world];
    count.covered += band.lower <= truth && truth <= band.upper ? 1 : 0;
    ++count.tried;
  }

  struct Estimate {
    double share;
    double error;
  };
  // The standard error is between worlds, since a world's bands miss together. NaN without any.
  [[nodiscard]] Estimate Overall() const {
    Count all;
    for (const auto& [covered, tried] : worlds_ | std::views::values)
      all = {all.covered + covered, all.tried + tried};
    const double share = all.covered / all.tried;
    double squares = 0;
    for (const auto& [covered, tried] : worlds_ | std::views::values)
      squares += std::pow(covered - share * tried, 2);
    const auto count = static_cast<double>(worlds_.size());
    return {share, std::sqrt(squares * count / (count - 1)) / all.tried};
  }

 private:
  struct Count {
    double covered = 0;
    double tried = 0;
  };

  std::map<int, Count> worlds_;
};

struct Shares {
  Share quantiles;
  Share means;
  Share masses;
  Share densities;
};

struct Settings {
  int worlds = 40;
  int points = 50;
  double level = 0.9;
  bool quick = false;
  std::uint64_t seed = 3;
};

void Measure(int rows, int givens, int index, const Settings& settings, Shares& shares) {
  Random random{settings.seed, static_cast<std::uint64_t>(rows), static_cast<std::uint64_t>(index)};
  const World world(index, givens, random);
  const double floor = index % 2 == 1 ? world.Quantile(Point(givens), 0.3) : -HUGE_VAL;
  estimator::Samples samples;
  samples.given.resize(givens);
  for (int i = 0; i < rows; ++i) {
    for (std::vector<double>& column : samples.given) column.push_back(random.Normal());
    samples.target.push_back(std::max(floor, world.Draw(samples.Given(i), random)));
  }
  const estimator::Options options{.effort = settings.quick ? estimator::Effort::kQuick
                                                            : estimator::Effort::kFull};
  const estimator::ConditionalDensity density(samples, options);
  const estimator::Bands bands(density, std::move(samples), options);
  for (int k = 0; k < settings.points; ++k) {
    Point y(givens);
    for (double& value : y) value = densities::NormalQuantile(random.Uniform(0.025, 0.975));
    const estimator::Band band = bands.At(y, settings.level);
    // Where nearly all or none of the rows are cut off, there is nothing to estimate.
    const double mass = index % 2 == 1 ? world.Cdf(y, floor) : 0;
    if (mass > 0.02 && mass < 0.98) shares.masses.Add(index, band.Mass(floor), mass);
    if (mass < 0.98) shares.means.Add(index, band.Mean(), world.Mean(y, floor));
    for (const double p : {0.1, 0.3, 0.5, 0.7, 0.9}) {
      if (p <= mass) continue;
      shares.quantiles.Add(index, band.Quantile(p), world.Quantile(y, p));
      shares.densities.Add(index, band.Pdf(world.Quantile(y, p)), world.Pdf(y, p));
    }
  }
}

}  // namespace
}  // namespace condop::benchmarks

int main(int argc, char** argv) {
  using namespace condop;
  CLI::App app("Measures the bands' coverage on simulations.", "calibration");
  benchmarks::Settings settings;
  std::vector<int> counts = {1, 2, 6};
  std::vector<int> sizes = {200, 2000, 20000};
  app.add_option("--worlds", settings.worlds)->check(CLI::PositiveNumber)->capture_default_str();
  app.add_option("--points", settings.points, "Queries in each world")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--givens", counts)->check(CLI::Range(1, 100))->capture_default_str();
  app.add_option("--rows", sizes)->check(CLI::Range(20, 10'000'000))->capture_default_str();
  app.add_option("--level", settings.level)->check(CLI::Range(0.01, 0.99))->capture_default_str();
  app.add_flag("--quick", settings.quick, "Fit many givens with less effort");
  app.add_option("--seed", settings.seed)->capture_default_str();
  return io::RunProgram(app, argc, argv, [&] {
    fmt::print("givens     rows    quantiles        means       masses    densities\n");
    bool met = true;
    for (const int givens : counts) {
      for (const int rows : sizes) {
        benchmarks::Shares shares;
        for (int world = 0; world < settings.worlds; ++world)
          benchmarks::Measure(rows, givens, world, settings, shares);
        fmt::print("{:6} {:8}", givens, rows);
        for (const auto& own : {shares.quantiles, shares.means, shares.masses, shares.densities}) {
          const auto [share, error] = own.Overall();
          fmt::print(" {:5.1f}% ± {:3.1f}", 100 * share, 100 * error);
          met = met && !(std::abs(share - settings.level) > 0.05);
        }
        fmt::print("\n");
        std::fflush(stdout);
      }
    }
    fmt::print("{} within 5 points of {:g}%.\n", met ? "All are" : "Not all are",
               100 * settings.level);
    return met ? 0 : 1;
  });
}
