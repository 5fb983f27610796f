#include "estimator/method/method.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "base/error.h"
#include "estimator/learners/pooled_fit.h"
#include "estimator/method/misfit.h"
#include "estimator/operator/direct_fit.h"
#include "operators/mixture.h"

namespace condop::estimator {
namespace {

using operators::Univariate;

// The misfits between which the learners come in by degrees. Chance alone rarely reaches the first.
constexpr operators::Interval kMisfit = {4, 6};

bool TooManyLevels(const std::vector<double>& column) {
  std::unordered_set<double> levels;
  return std::ranges::any_of(
      column, [&](double v) { return levels.insert(v).second && levels.size() > kMaxGridLevels; });
}

Univariate OfShape(const FittedMethod& method, const Point& given) {
  if (method.pooled) return method.pooled->At(given);
  return method.direct->At(method.direct->givens() == given.size() ? given : Point{given.back()});
}

Univariate Complete(const FittedMethod& method, Point given) {
  if (!method.rate) return OfShape(method, given);
  const auto [lowest, highest] = method.rate->log_means;
  const double log_mean = method.rate->LogMean(given);
  double mean = std::exp(log_mean);
  if (method.pooled) {
    // The learners add interactions to the rate. They are read at one exposure, to keep proportion.
    given.back() = method.exposures[0];
    given.back() = std::clamp(method.rate->LogMean(given), lowest, highest);
    // They count by how much the other givens still mattered to them, in nats.
    const std::vector<double>& importance = method.pooled->state().importance;
    const double worth = std::max(0.0, std::reduce(importance.begin(), importance.end() - 1));
    mean *= std::pow(OfShape(method, given).On(*method.domain).Mean() / std::exp(given.back()),
                     worth / (worth + 0.02));
  }
  given.back() = std::clamp(log_mean, lowest, highest);
  return WithMean(OfShape(method, given), std::exp(log_mean - given.back()), mean, *method.domain);
}

Univariate OnDomain(const FittedMethod& method, Univariate p) {
  return method.domain ? std::move(p).On(*method.domain) : std::move(p);
}

// The givens to integrate out.
std::vector<int> Unknown(const FittedMethod& method, const Point& given, int also) {
  std::vector<int> unknown;
  for (int a = 0; method.copula && a < method.givens; ++a) {
    const Copula::Margin& margin = method.copula->margins[a];
    // The learners know nothing of a new level, so it is averaged over the rows' levels.
    const bool knows_gaps =
        method.pooled ? !method.pooled->state().direct : method.rate.has_value();
    const bool lacking = std::isnan(given[a]) ? !(knows_gaps && margin.often_missing)
                                              : margin.category && method.pooled &&
                                                    !method.pooled->Knows(a, given[a]);
    if (a == also || lacking) unknown.push_back(a);
  }
  return unknown;
}

Univariate Integrated(const FittedMethod& method, const Point& given, int also) {
  const std::vector<int> unknown = Unknown(method, given, also);
  if (unknown.empty()) return OnDomain(method, Complete(method, given));
  std::vector<Point> points = method.copula->Impute(given, unknown);
  const auto key = [&](const Point& p) { return p[unknown[0]]; };
  // A level is often drawn many times.
  const bool one = unknown.size() == 1 && !std::isnan(key(points[0]));
  if (one) std::ranges::sort(points, {}, key);
  std::vector<operators::Component> components;
  for (std::size_t d = 0; d < points.size(); ++d) {
    if (one && d > 0 && key(points[d]) == key(points[d - 1])) {
      ++components.back().weight;
    } else {
      components.push_back({1, Complete(method, points[d])});
    }
  }
  return OnDomain(method, Mix(std::move(components)));
}

// Sets `direct` or `pooled`.
void FitShape(Samples samples, const Options& options, FittedMethod& method) {
  if (NeedsLearners(samples, options)) {
    method.pooled = FitPooled(samples, options);
    if (method.pooled) return;
    samples.given = {std::vector<double>(samples.size())};
    method.direct =
        FitDirect(std::move(samples), {options.target_type, options.bounds}).conditional;
    return;
  }
  // The learners would gain nothing from more rows than these, which are kept for them.
  constexpr std::int64_t kMostRows = 1'000'000;
  const std::int64_t stride = (samples.size() - 1) / kMostRows + 1;
  const Samples kept = samples.Where([&](std::int64_t i) { return i % stride == 0; });
  DirectFit fit = FitDirect(std::move(samples), options);
  // A mean that is held to the rate's leaves the learners nothing to mend.
  // And an earlier recipe's model answers alone, as it did when it was stored.
  const bool alone = method.rate || (options.model && options.model->feature_spec().version < 3);
  const double misfit = alone ? 0 : Misfit(fit, options.Categories(kept.given.size()));
  if (misfit > kMisfit.lower) {
    const double share = std::max(0.0, (kMisfit.upper - misfit) / (kMisfit.upper - kMisfit.lower));
    method.pooled = FitPooled(kept, options, Incumbent{fit.conditional, share});
  }
  if (!method.pooled) method.direct = std::move(fit.conditional);
}

}  // namespace

Univariate FittedMethod::At(const Point& given) const {
  CheckPoint(given, givens, /*gaps=*/givens > 1);
  return Integrated(*this, given, -1);
}

void FittedMethod::ForEach(std::span<const Point> given, const AnswerVisitor& visit) const {
  std::vector<Point> batch;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < given.size(); ++i) {
    CheckPoint(given[i], givens, /*gaps=*/givens > 1);
    if (pooled && !rate && Unknown(*this, given[i], -1).empty()) {
      batch.push_back(given[i]);
      places.push_back(i);
    } else {
      visit(i, At(given[i]));
    }
  }
  if (!pooled) return;
  pooled->ForEach(
      batch, [&](std::size_t k, Univariate p) { visit(places[k], OnDomain(*this, std::move(p))); });
}

std::optional<Univariate> FittedMethod::Without(const Point& given, int axis) const {
  CheckPoint(given, givens, /*gaps=*/true);
  return copula ? std::optional(Integrated(*this, given, axis)) : std::nullopt;
}

// Only the additive model keeps a given that the networks dropped. Among few, that may still count.
bool FittedMethod::Uses(int axis) const {
  constexpr int kFew = 30;
  if (!pooled || givens <= kFew) return true;
  const InputEncoder& encoder = pooled->state().encoder;
  return std::ranges::contains(encoder.numbers, axis, &InputEncoder::Number::given) ||
         std::ranges::contains(encoder.categories, axis, &InputEncoder::Category::given);
}

const TargetFacts& FittedMethod::target_facts() const {
  return pooled ? pooled->state().facts : direct->plain.facts;
}

void FittedMethod::Validate() const {
  Require(direct.has_value() != pooled.has_value() &&
              (!pooled || std::ssize(pooled->state().importance) == givens) &&
              (!copula || std::ssize(copula->margins) == givens) &&
              rate.has_value() == !exposures.empty() && (!rate || domain),
          "the fit's givens do not agree");
  if (rate) rate->log_rate.Check(givens);
}

bool NeedsLearners(const Samples& samples, const Options& options) {
  if (options.exposure) return samples.given.size() > kMaxGridGivens + 1;
  if (samples.given.size() > kMaxGridGivens) return true;
  for (std::size_t a = 0; a < samples.given.size(); ++a) {
    if (std::ranges::any_of(samples.given[a], [](double value) { return std::isnan(value); }) ||
        (options.category[a] && TooManyLevels(samples.given[a])))
      return true;
  }
  return false;
}

FittedMethod FitMethod(Samples samples, const Options& options) {
  FittedMethod method;
  method.givens = static_cast<std::int32_t>(samples.given.size());
  method.domain = {options.bounds, Split(samples.target, options.target_type, options.bounds).step};
  // With one given, only the learners need it, for a new level.
  if (method.givens > 1 || options.category[0] || NeedsLearners(samples, options))
    method.copula = FitCopula(samples, options.Categories(method.givens));
  if (!options.exposure) {
    FitShape(std::move(samples), options, method);
    return method;
  }
  RateFit fit = FitRate(samples, options.Categories(method.givens - 1));
  const std::vector<double> exposures = samples.Representatives(samples.given.back());
  method.exposures = {exposures[exposures.size() / 2]};
  method.rate = std::move(fit.rate);
  Options inner = options;
  if (NeedsLearners(samples, options)) {
    samples.given.back() = std::move(fit.left_out);
  } else {
    samples.given = {std::move(fit.log_means)};
    inner.category = {};
  }
  FitShape(Canonical(std::move(samples)), inner, method);
  return method;
}

}  // namespace condop::estimator
