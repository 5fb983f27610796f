#include "estimator/bands.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "base/parallel.h"
#include "densities/sample_statistics.h"

namespace condop::estimator {
namespace {

using operators::Interval;
using operators::Univariate;
using std::int64_t;

constexpr int64_t kFewestUnits = 6;
// The bias is measured on several splits of a small table, and on part of one of a huge table.
constexpr int64_t kFewestMeasured = 16'000;
constexpr int64_t kMostMeasured = 1'000'000;

// The relative noise of the root of one row's count in a tenth of the distribution.
constexpr double kRootNoise = 1.5;

// A half has fewer rows to judge by, and may read them otherwise.
Options ForHalves(Options options, const TargetFacts& whole) {
  if (whole.whole) {
    options.target_type = TargetType::kCount;
  } else if (whole.discrete) {
    options.target_type = TargetType::kDiscrete;
  } else if (whole.point_masses.empty()) {
    options.target_type = TargetType::kContinuous;
  }
  return options;
}

int SplitsFor(const ConditionalDensity& density, const Samples& samples) {
  return density.state().method.pooled ? 8 : samples.size() > 20'000 ? 16 : 32;
}

Bands OfAnySamples(const ConditionalDensity& density, Samples samples, const Options& options) {
  const RowOrder order(samples);
  samples = Prepared(std::move(samples), options);
  return {density, samples, options,
          FindUnits(samples, options.Categories(samples.given.size()), order)};
}

}  // namespace

Interval Band::Around(Bias bias, double unit, const Summary& summary) const {
  const double centre = summary(centre_);
  const auto halves = static_cast<double>(halves_.size());
  double spread = 0;
  for (const Univariate& half : halves_) spread += std::pow(summary(half) - centre, 2) / halves;
  // The spread is itself estimated. At 90%, Student's quantile is about this much above the normal.
  spread *= std::pow(1 + 2 / halves, 2);
  const double reach =
      z_ * std::sqrt(spread + (bias.ratio * spread + std::pow(bias.size * unit, 2)) / 2);
  return {centre - reach, centre + reach};
}

Interval Band::Supported(Interval band) const {
  return {std::max(band.lower, centre_.Quantile(0)), std::min(band.upper, centre_.Quantile(1))};
}

// Shifting a normal by its standard deviation is a bias of size 0.68.
Interval Band::Mean() const {
  const double deviation = (centre_.Quantile(0.84) - centre_.Quantile(0.16)) / 2;
  return Supported(Around(cdf_, deviation / 0.68, &Univariate::Mean));
}

Interval Band::Quantile(double probability) const {
  const auto at = [&](const Univariate& p) { return p.Quantile(probability); };
  const double noise = std::sqrt(probability * (1 - probability));
  const double step = std::min(cdf_.size * noise, std::min(probability, 1 - probability) / 2);
  const double slope =
      step > 0 ? (centre_.Quantile(probability + step) - centre_.Quantile(probability - step)) /
                     (2 * step)
               : 0;
  const Interval band = Supported(Around(cdf_, slope * noise, at));
  return centre_.whole() ? Interval{std::round(band.lower) + 0.0, std::round(band.upper) + 0.0}
                         : band;
}

// A square root evens out the variance of a count, and its arcsine that of a share.
Interval Band::Pdf(double x) const {
  const auto root = [&](const Univariate& p) { return std::sqrt(p.Pdf(x)); };
  const auto [lower, upper] = Around(density_, kRootNoise * root(centre_), root);
  return {std::pow(std::max(lower, 0.0), 2), upper * upper};
}

Interval Band::Mass(double x) const {
  const auto angle = [&](const Univariate& p) {
    return std::asin(std::sqrt(std::min(1.0, p.Mass(x))));
  };
  // A small mass among many is like a density.
  const double mass = centre_.Mass(x);
  const double unit =
      std::min(0.5, kRootNoise * std::sqrt(std::max(0.0, std::min(mass, 1 - mass))));
  const bool atom = std::ranges::contains(centre_.atoms(), x, &operators::Atom::value);
  const auto [lower, upper] = Around(atom ? masses_ : mass < 0.1 ? density_ : cdf_, unit, angle);
  const auto share = [](double end) {
    return std::pow(std::sin(std::clamp(end, 0.0, std::numbers::pi / 2)), 2);
  };
  return {share(lower), share(upper)};
}

Bands::Bands(const Conditional& whole, const Samples& samples, const Fitter& fit, int splits,
             const ProgressReport& progress, const Units& units)
    : whole_(&whole) {
  RequireWithin("the number of splits", splits, 1, 100'000);
  Require(samples.EffectiveRows() >= 2 * kMinRows, "bands need at least {} rows", 2 * kMinRows);
  Require(units.count == 0 || units.count >= kFewestUnits, "bands need at least {} groups",
          kFewestUnits);
  halves_.resize(2L * splits);
  std::vector<HalfErrors> errors(halves_.size());
  std::atomic<int> done = 0;
  ParallelFor(splits, [&](int64_t split) {
    const std::vector<int64_t> places =
        Shuffled(units.count > 0 ? units.count : samples.size(), split);
    for (const int side : {0, 1}) {
      const auto inside = [&](int64_t i) { return places[units.Of(i)] % 2 == side; };
      Samples half = samples.Where(inside);
      Require(half.size() >= kMinRows, "bands need at least {} rows in any half of the groups",
              kMinRows);
      const int64_t b = 2 * split + side;
      halves_[b] = fit(std::move(half));
      if (split * samples.size() >= kFewestMeasured) continue;
      // At random, since a regular choice among sorted targets would have too little noise.
      const std::vector<int64_t> order = Shuffled(samples.size(), splits + b);
      std::vector<int64_t> rows;
      for (const int64_t i : std::span(order).first(std::min(samples.size(), kMostMeasured))) {
        if (!inside(i)) rows.push_back(i);
      }
      errors[b] = MeasureHalf(whole, *halves_[b], samples, rows, units, b);
    }
    if (progress) progress(++done, splits);
  });
  HalfErrors sum;
  for (const HalfErrors& own : errors) sum += own;
  biases_ = sum.Missed(static_cast<int>(samples.given.size()));
}

Bands::Bands(const ConditionalDensity& density, Samples samples, const Options& options)
    : Bands(OfAnySamples(density, std::move(samples), options)) {}

Bands::Bands(const ConditionalDensity& density, const Samples& samples, const Options& options,
             const Units& units)
    : Bands(density, samples, FitterFor(ForHalves(options, density.target_facts())),
            SplitsFor(density, samples), options.progress, units) {}

Band Bands::At(const Point& given, double probability) const {
  Require(probability > 0 && probability < 1, "the probability {} is not in (0, 1)", probability);
  const double z = -densities::NormalQuantile((1 - probability) / 2);
  Band band(whole_->At(given), z, biases_);
  for (const auto& half : halves_) band.halves_.push_back(half->At(given));
  return band;
}

}  // namespace condop::estimator
