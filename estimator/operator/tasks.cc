#include "estimator/operator/tasks.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "densities/sample_statistics.h"

namespace condop::estimator {
namespace {

using Kind = TaskId::Kind;

// Beyond this, the data say enough for a second view not to repay its time.
constexpr std::int64_t kMostRowsForViews = 1500;
constexpr double kBend = 0.4;

// Set from the held-out losses of blends on simulations. The two answers err in different ways, so
// a blend beats both until the conditional is narrower than the grid.
double ResidualShare(double width, double rows) {
  const double share = (0.22 + 0.08 * rows / (rows + 400)) * std::log(0.17 / width);
  return std::clamp(share, 0.0, 1.0) * std::clamp((0.08 - width) / 0.02, 0.0, 1.0);
}

}  // namespace

GridPoint Bend::operator()(GridPoint given) const {
  if (amount == 0) return given;
  const double z = std::clamp((given[0] - centre) / scale, -1e100, 1e100);
  return {z + amount * std::hypot(z, 1), given[1]};
}

void Bend::Validate() const {
  Require(std::isfinite(centre + scale) && scale > 0 && std::abs(amount) < 1,
          "a view's bend is wrong");
}

TaskList::TaskList(Samples samples, const Options& options, const FeatureSpec& spec)
    : samples_(std::move(samples)),
      spec_(spec),
      categories_(samples_.given.size()),
      levels_(samples_.given.size()) {
  for (int a = 0; a < std::ssize(levels_); ++a) {
    if (options.category[a])
      levels_[a] = categories_[a].emplace(EncodeCategory(samples_, a)).labels();
  }
  partition_ = Split(samples_.target, options.target_type, options.bounds);
  // Small levels were put in order by their own noise, which refinement would take for detail.
  // Many parts share the cells that few would have, so that a fit of one given stays under 1 MB.
  if (spec.version >= 2 && samples_.EffectiveRows() >= 200.0 * std::ranges::max(levels_))
    finest_ = spec.givens == 1 && partition_.parts.size() > 3 ? 2 : 4;
  part_histograms_.resize(partition_.parts.size());

  const bool several = partition_.segments.size() > 1;
  if (several) ids_.push_back({Kind::kLabels});
  for (int part = 0; part < std::ssize(partition_.parts); ++part) {
    if (several) {
      part_samples_.push_back(samples_.Where(
          [&](std::int64_t i) { return partition_.Part(samples_.target[i]) == part; }));
    }
    for (const Bend& bend : Bends(SamplesOf(part))) ids_.push_back({Kind::kDensity, part, bend});
    if (spec.version >= 2) ids_.push_back({Kind::kResidual, part});
  }
}

const Samples& TaskList::SamplesOf(int part) const {
  return part_samples_.empty() ? samples_ : part_samples_[part];
}

const Histograms& TaskList::HistogramsOf(int part) {
  std::optional<Histograms>& histograms = part_histograms_[part];
  const Samples& own = SamplesOf(part);
  if (!histograms)
    histograms.emplace(own.target, Reading{partition_.parts[part]}, own, GivenWarps(own, levels_),
                       spec_, finest_);
  return *histograms;
}

std::vector<Bend> TaskList::Bends(const Samples& samples) const {
  if (spec_.version < 2 || samples.size() > kMostRowsForViews || levels_ != std::vector{0})
    return {{}};
  const std::vector<double> sorted = samples.Representatives(samples.given[0]);
  const double centre = std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
  const double scale =
      densities::SortedQuantile(sorted, 0.75) - densities::SortedQuantile(sorted, 0.25);
  if (!(scale > 0)) return {{}};
  return {{centre, scale, kBend}, {centre, scale, -kBend}};
}

std::optional<Task> TaskList::MakeResidual(int part) {
  const Samples& own = SamplesOf(part);
  const Histograms& plain = HistogramsOf(part);
  if (!MayBeNarrow(plain.coarse)) return std::nullopt;
  const LocationFit fit = FitLocation(own, plain.coarse);
  // On the finest grid the same conditional is twice as many cells wide.
  const double width = fit.width * (spec_.givens == 1 && plain.factor == 4 ? 2 : 1);
  const double share = ResidualShare(width, own.EffectiveRows());
  if (share == 0) return std::nullopt;
  return Task{{fit.Residuals(own),
               {.least_resolution = plain.coarse.target.resolution},
               own,
               plain.coarse.given,
               spec_,
               finest_},
              fit.spline,
              share};
}

std::optional<Task> TaskList::Make(const TaskId& id) {
  if (id.kind == Kind::kResidual) return MakeResidual(id.part);
  if (id.kind == Kind::kLabels) {
    std::vector<double> labels(samples_.size());
    std::ranges::transform(samples_.target, labels.begin(),
                           [&](double x) { return partition_.Label(x); });
    return Task{{labels,
                 {.labels = static_cast<int>(partition_.segments.size())},
                 samples_,
                 GivenWarps(samples_, levels_),
                 spec_,
                 finest_}};
  }
  if (id.bend.amount == 0) return Task{HistogramsOf(id.part)};
  Samples bent = SamplesOf(id.part);
  for (double& y : bent.given[0]) y = id.bend({y})[0];
  return Task{
      {bent.target, {partition_.parts[id.part]}, bent, GivenWarps(bent, levels_), spec_, finest_}};
}

}  // namespace condop::estimator
