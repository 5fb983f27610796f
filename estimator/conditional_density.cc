#include "estimator/conditional_density.h"

#include <algorithm>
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

std::vector<Sample> Pair(std::span<const double> target, std::span<const double> given) {
  Require(target.size() == given.size(), "the target has {} values, but the given has {}",
          target.size(), given.size());
  Require(std::ssize(target) >= kMinRows, "there are {} usable rows, and at least {} are needed",
          target.size(), kMinRows);
  CheckColumn(target, "target");
  CheckColumn(given, "given");
  std::vector<Sample> samples(target.size());
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = {target[i], given[i]};
  return samples;
}

TargetFacts Facts(const std::vector<double>& sorted, const Warp& warp) {
  TargetFacts facts{.resolution = warp.resolution};
  std::int64_t run = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    run = i > 0 && sorted[i] == sorted[i - 1] ? run + 1 : 1;
    if (run > facts.commonest_rows) {
      facts.commonest = sorted[i];
      facts.commonest_rows = run;
    }
    facts.remote_rows += sorted[i] < warp.range.lower || sorted[i] > warp.range.upper ? 1 : 0;
  }
  return facts;
}

}  // namespace

ConditionalDensity::ConditionalDensity(std::span<const double> target,
                                       std::span<const double> given, const Pretrained& model)
    : ConditionalDensity(model.Bin(Pair(target, given)), model) {}

ConditionalDensity::ConditionalDensity(BinnedSamples binned, const Pretrained& model)
    : given_(std::move(binned.sorted_given)),
      target_reference_(binned.target.reference),
      given_reference_(binned.given.reference) {
  if (binned.sorted_target.front() == binned.sorted_target.back()) {
    constant_ = binned.sorted_target.front();
    return;
  }
  coefficients_ = model.Coefficients(binned);
  for (const double u : target_reference_.cumulative()) {
    taps_.push_back(Spline(u, static_cast<int>(coefficients_.rows())));
  }
  target_facts_ = Facts(binned.sorted_target, binned.target);
}

operators::Univariate ConditionalDensity::At(double given) const {
  Require(std::isfinite(given), "cannot condition on {}", given);
  if (constant_) return {{*constant_}, {0}};

  const double v = given_reference_.Cdf(given_.constant() ? given_.Quantile(0) : given);
  const SplineTaps across = Spline(v, static_cast<int>(coefficients_.cols()));
  Eigen::ArrayXf column = Eigen::ArrayXf::Zero(coefficients_.rows());
  for (int k = 0; k < 4; ++k) column += across.weight[k] * coefficients_.col(across.index[k]);

  Eigen::ArrayXf ratio(std::ssize(taps_));
  std::ranges::transform(taps_, ratio.begin(), [&](const SplineTaps& taps) {
    float sum = 0;
    for (int k = 0; k < 4; ++k) sum += taps.weight[k] * column[taps.index[k]];
    return sum;
  });
  // A spline never exceeds its coefficients. The floor keeps every node's density positive.
  ratio = (ratio - column.maxCoeff()).max(-80).exp();
  std::vector<double> density = target_reference_.density();
  Eigen::ArrayXd::Map(density.data(), ratio.size()) *= ratio.cast<double>();
  return {target_reference_.nodes(), std::move(density)};
}

}  // namespace condop::estimator
