#include "estimator/conditional_density.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

#include "base/error.h"

namespace condop::estimator {
namespace {

void CheckColumn(std::span<const double> values, std::string_view name) {
  double largest = 0;
  for (const double value : values) {
    Require(std::abs(value) <= kMaxMagnitude,
            "the {} holds {}; values must be finite and at most {} in size", name, value,
            kMaxMagnitude);
    largest = std::max(largest, std::abs(value));
  }
  Require(largest == 0 || largest >= kMinMagnitude,
          "every value of the {} is under {} in size; rescale it", name, kMinMagnitude);
}

void CheckWeights(const Samples& samples) {
  if (samples.weight.empty()) return;
  Require(std::ssize(samples.weight) == samples.size(),
          "the target has {} values, but there are {} weights", samples.size(),
          samples.weight.size());
  for (const double weight : samples.weight) {
    Require(weight >= 0 && std::isfinite(weight),
            "a weight is {}; weights must be finite and not negative", weight);
  }
  Require(std::ranges::max(samples.weight) > 0, "every weight is zero");
}

std::vector<GivenValues> ValuesOf(const Samples& samples) {
  std::vector<GivenValues> values;
  for (std::vector<double> column : samples.given) {
    boost::sort::pdqsort_branchless(column.begin(), column.end());
    values.emplace_back(std::move(column));
  }
  return values;
}

}  // namespace

Samples Checked(Samples samples, const Options& options, std::int64_t fewest_rows) {
  const int givens = static_cast<int>(samples.given.size());
  Require(givens >= 1 && givens <= kMaxGivens,
          "there are {} given columns, and condop takes one or two", givens);
  if (options.model) {
    Require(options.model->feature_spec().givens == givens,
            "the model takes {} given column(s), not {}", options.model->feature_spec().givens,
            givens);
  }
  for (const std::vector<double>& column : samples.given) {
    Require(std::ssize(column) == samples.size(), "the target has {} values, but the given has {}",
            samples.size(), column.size());
    CheckColumn(column, "given");
  }
  Require(samples.size() >= fewest_rows, "there are {} usable rows, and at least {} are needed",
          samples.size(), fewest_rows);
  Require(samples.size() <= kMaxRows, "there are over {} rows", kMaxRows);
  CheckColumn(samples.target, "target");
  CheckWeights(samples);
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
  return samples;
}

ConditionalDensity::ConditionalDensity(Samples samples, const Options& options)
    : ConditionalDensity(options, Checked(std::move(samples), options)) {}

ConditionalDensity::ConditionalDensity(std::span<const double> target,
                                       std::span<const double> given, const Pretrained& model)
    : ConditionalDensity(
          Samples{{target.begin(), target.end()}, {std::vector(given.begin(), given.end())}},
          Options{.model = model}) {}

ConditionalDensity::ConditionalDensity(const Options& options, Samples checked)
    : category_(options.category),
      effective_rows_(checked.EffectiveRows()),
      given_(ValuesOf(checked)),
      pairs_(checked, given_),
      mixture_(std::move(checked), options) {}

operators::Univariate ConditionalDensity::At(double given) const {
  Require(givens() == 1, "there are two givens, and each needs a value");
  return At(Point{given});
}

operators::Univariate ConditionalDensity::At(const Point& given) const {
  for (int a = 0; a < givens(); ++a)
    Require(std::isfinite(given[a]), "cannot condition on {}", given[a]);
  return mixture_.At(given);
}

bool ConditionalDensity::Extrapolates(const Point& given) const {
  for (int a = 0; a < givens(); ++a) {
    if (category_[a] ? given_[a].RowsWithin(given[a], 0) == 0 : given_[a].Extrapolates(given[a]))
      return true;
  }
  return !pairs_.Near(given);
}

}  // namespace condop::estimator
