#include "estimator/conditional_density.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/interrupt.h"
#include "estimator/sampling/local_weights.h"
#include "estimator/sampling/repeats.h"

namespace condop::estimator {
namespace {

void CheckColumn(std::span<const double> values, std::string_view name, bool gaps) {
  CheckInterrupt();
  double largest = 0;
  for (const double value : values) {
    if (gaps && std::isnan(value)) continue;
    Require(std::abs(value) <= kMaxMagnitude,
            "the {} holds {}; values must be finite and at most {} in size", name, value,
            kMaxMagnitude);
    largest = std::max(largest, std::abs(value));
  }
  Require(largest == 0 || largest >= kMinMagnitude,
          "every value of the {} is under {} in size; rescale it", name, kMinMagnitude);
}

FittedMethod Fit(Samples samples, const Options& options) {
  const std::vector<bool> category = options.Categories(samples.given.size());
  return FitMethod(LocallyWeighted(std::move(samples), category), options);
}

}  // namespace

void CheckGivenCount(std::size_t givens) {
  Require(givens >= 1 && givens <= kMaxGivens,
          "there are {} given columns, and condop takes from 1 to {}", givens, kMaxGivens);
}

void CheckExposures(std::span<const double> exposures) {
  for (const double exposure : exposures)
    Require(!(exposure <= 0), "an exposure is {}; exposures must be positive", exposure);
}

void CheckWeights(std::span<const double> weights) {
  for (const double weight : weights) {
    Require(weight >= 0 && std::isfinite(weight),
            "a weight is {}; weights must be finite and not negative", weight);
  }
  Require(weights.empty() || std::ranges::max(weights) > 0, "every weight is zero");
}

Samples Checked(Samples samples, const Options& options, std::int64_t fewest_rows) {
  const int givens = static_cast<int>(samples.given.size());
  CheckGivenCount(samples.given.size());
  for (const std::vector<double>& column : samples.given) {
    Require(std::ssize(column) == samples.size(), "the target has {} values, but the given has {}",
            samples.size(), column.size());
    CheckColumn(column, "given", /*gaps=*/givens > 1);
  }
  Require(samples.size() >= fewest_rows, "there are {} usable rows, and at least {} are needed",
          samples.size(), fewest_rows);
  Require(samples.size() <= kMaxRows, "there are over {} rows", kMaxRows);
  Require(samples.size() * givens <= kMaxCells, "the givens have over {} cells", kMaxCells);
  CheckColumn(samples.target, "target", /*gaps=*/false);
  Require(samples.weight.empty() || std::ssize(samples.weight) == samples.size(),
          "the target has {} values, but there are {} weights", samples.size(),
          samples.weight.size());
  CheckWeights(samples.weight);
  const auto [lower, upper] = options.bounds;
  Require(lower < upper, "the lower bound {} is not below the upper bound {}", lower, upper);

  samples = Canonical(std::move(samples));
  Require(samples.EffectiveRows() >= static_cast<double>(fewest_rows) - 1e-9,
          "the weights leave {:.3g} effective rows, and at least {} are needed",
          samples.EffectiveRows(), fewest_rows);
  for (const double end : {samples.target.front(), samples.target.back()}) {
    Require(end >= lower && end <= upper, "the target holds {}, which is outside the bounds {},{}",
            end, lower, upper);
  }
  if (options.exposure) {
    const std::vector<double>& exposures = samples.given.back();
    Require(!options.category[givens - 1], "the exposure must be a number, not a category");
    Require(std::ranges::none_of(exposures, [](double e) { return std::isnan(e); }),
            "an exposure is missing");
    CheckExposures(exposures);
    Require(samples.target.front() >= 0,
            "the target holds {}, but with an exposure it must not be negative",
            samples.target.front());
  }
  if (options.model && fewest_rows > 1) {
    const int wanted = NeedsLearners(samples, options) ? kMaxGridGivens
                       : options.exposure              ? 1
                                                       : givens;
    Require(options.model->feature_spec().givens == wanted,
            "the model takes {} given column(s), not {}", options.model->feature_spec().givens,
            wanted);
  }
  return samples;
}

Samples Prepared(Samples samples, const Options& options, std::int64_t fewest_rows) {
  samples = Checked(std::move(samples), options, fewest_rows);
  const std::int64_t rows = samples.size();
  const std::vector<bool> category = options.Categories(samples.given.size());
  samples = MergeRepeats(std::move(samples), category);
  if (samples.size() == rows) return samples;
  return WithContext("with its repeated rows merged",
                     [&] { return Checked(std::move(samples), options, fewest_rows); });
}

Fitter FitterFor(Options options) {
  options.progress = nullptr;
  return [options = std::move(options)](Samples samples) {
    return std::make_unique<const FittedMethod>(Fit(std::move(samples), options));
  };
}

ConditionalDensity::ConditionalDensity(Samples samples, const Options& options)
    : ConditionalDensity(OfPrepared(Prepared(std::move(samples), options), options)) {}

ConditionalDensity ConditionalDensity::OfPrepared(Samples samples, const Options& options) {
  return From({samples.EffectiveRows(), Summarise(samples.target, /*category=*/false),
               FitSupport(samples, options.Categories(samples.given.size())),
               Fit(std::move(samples), options)});
}

ConditionalDensity::ConditionalDensity(std::span<const double> target,
                                       std::span<const double> given, const Pretrained& model)
    : ConditionalDensity(
          Samples{{target.begin(), target.end()}, {std::vector(given.begin(), given.end())}},
          Options{.model = model}) {}

ConditionalDensity ConditionalDensity::From(State state) {
  Require(state.method.givens == std::ssize(state.support.given), "the fit's givens do not agree");
  ConditionalDensity density;
  density.state_ = std::move(state);
  return density;
}

operators::Univariate ConditionalDensity::At(const Point& given) const {
  return state_.method.At(given);
}

bool ConditionalDensity::Extrapolates(const Point& given) const {
  CheckPoint(given, state_.support.given.size(), /*gaps=*/givens() > 1);
  // Among hundreds of givens, some useless one is always at a new extreme.
  Point used = given;
  for (int a = 0; a < givens(); ++a) {
    if (!Uses(a)) used[a] = NAN;
  }
  return state_.support.Extrapolates(used) ||
         (givens() > 2 && state_.method.copula && state_.method.copula->Outlying(given));
}

}  // namespace condop::estimator
