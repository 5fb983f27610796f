#include "estimator/operator/tasks.h"

#include <algorithm>
#include <cmath>

namespace condop::estimator {

TaskList::TaskList(Samples samples, const Options& options, const FeatureSpec& spec,
                   std::optional<double> residual_step)
    : samples_(std::move(samples)),
      spec_(spec),
      categories_(samples_.given.size()),
      levels_(samples_.given.size()),
      residual_step_(residual_step),
      partition_(Split(samples_.target, options.target_type, options.bounds)) {
  for (int a = 0; a < std::ssize(levels_); ++a) {
    if (options.category[a])
      levels_[a] = categories_[a].emplace(EncodeCategory(samples_, a)).labels();
  }
}

Histograms TaskList::OfLabels(int finest) const {
  std::vector<double> labels(samples_.size());
  std::ranges::transform(samples_.target, labels.begin(),
                         [&](double x) { return partition_.Label(x); });
  return {labels,   {.labels = static_cast<int>(partition_.segments.size())},
          samples_, GivenWarps(samples_, levels_),
          spec_,    finest};
}

Histograms TaskList::OfPart(int part, int finest) const {
  std::optional<Samples> selected;
  if (partition_.segments.size() > 1)
    selected =
        samples_.Where([&](std::int64_t i) { return partition_.Part(samples_.target[i]) == part; });
  const Samples& own = selected ? *selected : samples_;
  // Many parts share the cells that few would have, so that a saved fit stays small.
  return {own.target,
          {partition_.parts[part], residual_step_.value_or(partition_.step), 0,
           residual_step_.has_value()},
          own,
          GivenWarps(own, levels_),
          spec_,
          std::min(finest, partition_.parts.size() > 2 ? 2 : 4)};
}

std::optional<ResidualTable> Standardise(const Samples& rows, const Options& options,
                                         const FeatureSpec& spec) {
  constexpr double kFewestRows = 8;
  // Earlier recipes were not trained on them.
  if (spec.version < 3 || rows.size() == 0 || rows.EffectiveRows() < kFewestRows ||
      rows.target.front() == rows.target.back())
    return std::nullopt;
  LocationScaleFit fit = FitLocationScale(rows, options.Categories(rows.given.size()));
  const BoxCox& transform = fit.model.transform;
  Samples residuals = rows;
  for (std::size_t a = 0; a < rows.given.size(); ++a) {
    if (options.category[a]) std::ranges::fill(residuals.given[a], 0);
  }
  std::vector<double> steps;
  for (std::int64_t i = 0; i < rows.size(); ++i) {
    const auto [location, scale] = fit.left_out[i];
    const double x = rows.target[i];
    residuals.target[i] = std::clamp((transform(x) - location) / scale, -1e100, 1e100);
    steps.push_back(fit.resolution * transform.Slope(x) / scale);
  }
  const auto usual = steps.begin() + std::ssize(steps) / 2;
  std::ranges::nth_element(steps, usual);
  // Those of an exact relation would tie, or fall into clusters of rounding errors.
  for (std::int64_t i = 0; i < rows.size(); ++i)
    residuals.target[i] += 1e-6 * *usual * std::sin(static_cast<double>(i));
  return ResidualTable{std::move(fit),
                       {Canonical(std::move(residuals)), {TargetType::kContinuous}, spec, *usual}};
}

}  // namespace condop::estimator
