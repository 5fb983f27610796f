#include "estimator/evaluation/outcomes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/random.h"
#include "estimator/evaluation/plug_in_forecast.h"

namespace condop::estimator {
namespace {

using operators::Interval;
using operators::Univariate;
using std::int64_t;

// The commonest of many rare values owe that to luck, and no forecast could match them.
std::vector<double> CommonValues(const std::vector<double>& sorted) {
  std::vector<std::pair<int64_t, double>> runs;
  std::size_t distinct = 0;
  for (auto first = sorted.begin(); first != sorted.end(); ++distinct) {
    const auto end = std::upper_bound(first, sorted.end(), *first);
    if (end - first > 1) runs.emplace_back(first - end, *first);
    first = end;
  }
  std::ranges::sort(runs);
  std::vector<double> values;
  for (const auto& [minus_rows, value] : runs) {
    const bool common = -minus_rows >= std::max<int64_t>(5, std::ssize(sorted) / 40);
    if (values.size() < kMostMasses && (common || distinct <= kMostMasses)) values.push_back(value);
  }
  std::ranges::sort(values);
  return values;
}

// Within the range of the data, so that a forecast cannot excuse its mean by a remote tail.
double Variance(const Univariate& forecast, double mean, Interval range) {
  const auto square = [&](double x) {
    if (forecast.whole()) x = forecast.step() * std::round(x / forecast.step());
    return std::pow(std::clamp(x, range.lower, range.upper) - mean, 2);
  };
  const std::vector<double>& nodes = forecast.nodes();
  double sum = 0;
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    sum += (forecast.cumulative()[i] - forecast.cumulative()[i - 1]) *
           (square(std::lerp(nodes[i - 1], nodes[i], 0.21)) +
            square(std::lerp(nodes[i - 1], nodes[i], 0.79))) /
           2;
  }
  for (const auto& [value, mass] : forecast.atoms()) sum += mass * square(value);
  return sum;
}

// The CDF on both sides of a value. A rounded value stands for an interval.
Interval Step(const Univariate& forecast, double x, double resolution) {
  const double mass = forecast.Mass(x);
  const double reach = mass > 0 ? 0 : resolution / 2;
  return {forecast.Cdf(x - reach) - mass, forecast.Cdf(x + reach)};
}

}  // namespace

Forecaster::Forecaster(const Samples& samples, std::vector<bool> category, Fitter fit)
    : category_(std::move(category)),
      fit_(std::move(fit)),
      scorer_(samples.Representatives(samples.target)),
      range_{samples.target.front(), samples.target.back()},
      common_(CommonValues(samples.target)) {}

void Forecaster::Describe(const Univariate& forecast, double resolution, Outcome& outcome) const {
  const auto [below, through] = Step(forecast, outcome.target, resolution);
  outcome.pit = std::lerp(below, through, outcome.pit);
  outcome.mean = forecast.Mean();
  outcome.variance = Variance(forecast, outcome.mean, range_);
  for (std::size_t k = 0; k < common_.size(); ++k) {
    const auto [lower, upper] = Step(forecast, common_[k], resolution);
    outcome.masses[k] = std::clamp(upper - lower, 0.0, 1.0);
  }
}

std::vector<double> Forecaster::Worth(const Conditional& fitted, const Outcome& outcome) const {
  std::vector<double> worth;
  for (int a = 0; a < std::ssize(category_); ++a) {
    CheckInterrupt();
    if (std::isnan(outcome.given[a]) || !fitted.Uses(a)) {
      worth.push_back(0);
    } else if (const std::optional<Univariate> without = fitted.Without(outcome.given, a)) {
      worth.push_back(scorer_.Score(*without, outcome.target).log_score -
                      outcome.scores[0].log_score);
    }
  }
  return worth;
}

void Forecaster::Forecast(Samples training, const Samples& test, std::span<const int64_t> rows,
                          const Units& units, int64_t valued) {
  if (rows.empty()) return;
  const PlugInForecast plug_in(training, category_, scorer_.bins());
  // By the same method, so that a gain is the givens' and not that of smoothing. 1 is an exposure
  // too.
  const Point ones(category_.size(), 1);
  const Univariate unconditional =
      fit_(Canonical({training.target,
                      std::vector(ones.size(), std::vector<double>(training.size(), 1)),
                      training.weight}))
          ->At(ones);
  const std::unique_ptr<const Conditional> fitted = fit_(std::move(training));
  const Univariate typical = fitted->At(test.Given(rows[0]));
  for (std::size_t k = 0; k < common_.size(); ++k)
    has_mass_[k] = has_mass_[k] || unconditional.Mass(common_[k]) + typical.Mass(common_[k]) > 0;

  const std::size_t first = outcomes_.size();
  Random random{first};
  for (const int64_t i : rows)
    outcomes_.push_back(
        {test.Given(i), test.target[i], test.Weight(i), units.Of(i), random.Uniform()});
  const int64_t stride = (std::ssize(rows) - 1) / valued + 1;
  ParallelRanges(std::ssize(rows), 16, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      Outcome& outcome = outcomes_[first + i];
      const double x = outcome.target;
      const Univariate forecast = fitted->At(outcome.given);
      Describe(forecast, fitted->target_facts().resolution, outcome);
      outcome.scores = {scorer_.Score(forecast, x), scorer_.Score(plug_in.Cdf(outcome.given), x),
                        scorer_.Score(unconditional, x)};
      if (category_.size() == 1) {
        outcome.worth = {outcome.scores[2].log_score - outcome.scores[0].log_score};
      } else if (i % stride == 0) {
        outcome.worth = Worth(*fitted, outcome);
      }
    }
  });
}

}  // namespace condop::estimator
