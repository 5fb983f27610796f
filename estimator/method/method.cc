#include "estimator/method/method.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/error.h"
#include "estimator/learners/pooled_fit.h"
#include "operators/mixture.h"

namespace condop::estimator {
namespace {

using operators::Univariate;

bool Missing(double value) { return std::isnan(value); }

bool TooManyLevels(const std::vector<double>& column) {
  std::unordered_set<double> levels;
  return std::ranges::any_of(
      column, [&](double v) { return levels.insert(v).second && levels.size() > kMaxGridLevels; });
}

Univariate Complete(const FittedMethod& method, const Point& given) {
  if (method.pooled) return method.pooled->At(given);
  return method.direct->At(method.direct->axes.size() == given.size() ? given : Point{0});
}

Univariate Integrated(const FittedMethod& method, const Point& given, int also) {
  std::vector<int> unknown;
  for (int a = 0; method.copula && a < method.givens; ++a) {
    const Copula::Margin& margin = method.copula->margins[a];
    // The learners know nothing of a new level, so it is averaged over the rows' levels.
    const bool lacking =
        Missing(given[a]) ? !(method.pooled && margin.often_missing)
                          : margin.category && method.pooled && !method.pooled->Knows(a, given[a]);
    if (a == also || lacking) unknown.push_back(a);
  }
  if (unknown.empty()) return Complete(method, given);
  std::vector<Point> points = method.copula->Impute(given, unknown);
  const auto key = [&](const Point& p) { return p[unknown[0]]; };
  // A level is often drawn many times.
  const bool one = unknown.size() == 1 && !Missing(key(points[0]));
  if (one) std::ranges::sort(points, {}, key);
  std::vector<operators::Component> components;
  for (std::size_t d = 0; d < points.size(); ++d) {
    if (one && d > 0 && key(points[d]) == key(points[d - 1])) {
      ++components.back().weight;
    } else {
      components.push_back({1, Complete(method, points[d])});
    }
  }
  return Mix(std::move(components));
}

}  // namespace

Univariate FittedMethod::At(const Point& given) const {
  CheckPoint(given, givens, /*gaps=*/givens > 1);
  return Integrated(*this, given, -1);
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
  return std::ranges::count(encoder.numbers, axis, &InputEncoder::Number::given) > 0 ||
         std::ranges::count(encoder.categories, axis, &InputEncoder::Category::given) > 0;
}

const TargetFacts& FittedMethod::target_facts() const {
  return pooled ? pooled->state().facts : direct->facts;
}

void FittedMethod::Validate() const {
  Require(direct.has_value() != pooled.has_value() &&
              (!pooled || std::ssize(pooled->state().importance) == givens) &&
              (!copula || std::ssize(copula->margins) == givens),
          "the fit's givens do not agree");
}

bool NeedsLearners(const Samples& samples, const Options& options) {
  if (samples.given.size() > kMaxGridGivens) return true;
  for (std::size_t a = 0; a < samples.given.size(); ++a) {
    if (std::ranges::any_of(samples.given[a], Missing) ||
        (options.category[a] && TooManyLevels(samples.given[a])))
      return true;
  }
  return false;
}

FittedMethod FitMethod(Samples samples, const Options& options) {
  FittedMethod method;
  method.givens = static_cast<std::int32_t>(samples.given.size());
  const bool learners = NeedsLearners(samples, options);
  if (method.givens > 1 || learners)
    method.copula = FitCopula(samples, options.Categories(method.givens));
  if (!learners) {
    method.direct = FitMixture(std::move(samples), options);
    return method;
  }
  method.pooled = FitPooled(samples, options);
  if (!method.pooled) {
    samples.given = {std::vector<double>(samples.size())};
    method.direct = FitMixture(std::move(samples), {options.target_type, options.bounds});
  }
  return method;
}

}  // namespace condop::estimator
