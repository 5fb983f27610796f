#include "estimator/bands.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/error.h"
#include "base/parallel.h"
#include "densities/sample_statistics.h"

namespace condop::estimator {
namespace {

using operators::Interval;
using operators::Univariate;

// Halves share much of the whole's smoothing bias, most of all when rows are few or givens two.
// This factor was set on simulations.
double Widening(const Samples& samples) {
  const double factor = std::min(1.5, 1.15 + 0.14 * std::sqrt(200 / samples.EffectiveRows()));
  return samples.given.size() == 1 ? factor : 1.25 * factor;
}

// A half may have too few rows to look discrete by itself.
Options ForHalves(Options options, const TargetFacts& whole) {
  if (whole.discrete) options.target_type = TargetType::kDiscrete;
  return options;
}

Interval Squared(Interval roots) {
  return {std::pow(std::max(roots.lower, 0.0), 2), std::pow(roots.upper, 2)};
}

}  // namespace

Interval Band::Around(const Summary& summary) const {
  const double centre = summary(centre_);
  double squares = 0;
  for (const Univariate& half : halves_) squares += std::pow(summary(half) - centre, 2);
  const double reach = z_ * std::sqrt(squares / static_cast<double>(halves_.size()));
  return {centre - reach, centre + reach};
}

Interval Band::Quantile(double probability) const {
  const auto [lower, upper] = Around([&](const Univariate& p) { return p.Quantile(probability); });
  return {std::max(lower, centre_.Quantile(0)), std::min(upper, centre_.Quantile(1))};
}

// A square root evens out the variance of a count.
Interval Band::Pdf(double x) const {
  return Squared(Around([&](const Univariate& p) { return std::sqrt(p.Pdf(x)); }));
}

Interval Band::Mass(double x) const {
  const auto [lower, upper] =
      Squared(Around([&](const Univariate& p) { return std::sqrt(p.Mass(x)); }));
  return {lower, std::min(upper, 1.0)};
}

Bands::Bands(const Conditional& whole, const Samples& samples, const Fitter& fit, int splits,
             const ProgressReport& progress)
    : whole_(&whole), widening_(Widening(samples)), halves_(2L * splits) {
  Require(samples.EffectiveRows() >= 2 * kMinRows, "bands need at least {} rows", 2 * kMinRows);
  std::atomic<int> done = 0;
  ParallelFor(splits, [&](std::int64_t split) {
    const std::vector<std::int64_t> places = Shuffled(samples.size(), split);
    for (const int side : {0, 1})
      halves_[2 * split + side] =
          fit(samples.Where([&](std::int64_t i) { return places[i] % 2 == side; }));
    if (progress) progress(++done, splits);
  });
}

Bands::Bands(const ConditionalDensity& density, Samples samples, const Options& options)
    : Bands(density, Prepared(std::move(samples), options),
            FitterFor(ForHalves(options, density.target_facts())),
            density.state().method.pooled ? 8 : 32, options.progress) {}

Band Bands::At(const Point& given, double probability) const {
  Require(probability > 0 && probability < 1, "the probability {} is not in (0, 1)", probability);
  Band band(whole_->At(given), widening_ * -densities::NormalQuantile((1 - probability) / 2));
  for (const auto& half : halves_) band.halves_.push_back(half->At(given));
  return band;
}

}  // namespace condop::estimator
