#include "estimator/operator/mixture_conditional.h"

#include <algorithm>
#include <cmath>

#include "densities/sample_statistics.h"
#include "operators/mixture.h"

namespace condop::estimator {
namespace {

using operators::Univariate;

constexpr int kTypicalLevels = 24;

// Set from the held-out losses of blends on simulated worlds. The two answers err in different
// ways, so a blend beats both until the ridge is narrower than the grid.
double ResidualShare(double width, double rows) {
  const double share = (0.22 + 0.08 * rows / (rows + 400)) * std::log(0.17 / width);
  return std::clamp(share, 0.0, 1.0) * std::clamp((0.08 - width) / 0.02, 0.0, 1.0);
}

}  // namespace

MixtureConditional::MixtureConditional(Samples samples, const Options& options)
    : axes_(samples.given.size()) {
  const Pretrained& model =
      options.model ? *options.model : Pretrained::Shipped(static_cast<int>(axes_.size()));
  std::array<int, kMaxGivens> levels = {};
  for (int a = 0; a < std::ssize(axes_); ++a) {
    const std::vector<double>& column = samples.given[a];
    if (options.category[a]) levels[a] = axes_[a].categories.emplace(samples, a).labels();
    axes_[a].constant = std::ranges::all_of(column, [&](double v) { return v == column[0]; });
    axes_[a].typical = {column[0]};
    if (!options.category[a]) continue;
    const std::vector<double> sorted = samples.Representatives(column);
    axes_[a].typical.resize(kTypicalLevels);
    for (int k = 0; k < kTypicalLevels; ++k)
      axes_[a].typical[k] = densities::SortedQuantile(sorted, (k + 0.5) / kTypicalLevels);
  }
  // Small levels were put in order by their own noise, which refinement would take for detail.
  refine_ = model.feature_spec().version >= 2 &&
            samples.EffectiveRows() >= 200.0 * std::ranges::max(levels);

  const Partition partition = Split(samples.target, options.target_type, options.bounds);
  segments_ = partition.segments;
  facts_.discrete = partition.parts.empty();
  for (const auto& [value, part] : segments_) {
    if (part == Segment::kPointMass) facts_.point_masses.push_back(value);
  }
  if (segments_.size() == 1) {
    if (!facts_.discrete) AddPart(samples, GivenWarps(samples, levels), partition.parts[0], model);
    return;
  }
  std::vector<double> labels(samples.size());
  std::ranges::transform(samples.target, labels.begin(),
                         [&](double x) { return partition.Label(x); });
  labels_.emplace(Histograms(labels, {.labels = static_cast<int>(segments_.size())}, samples,
                             GivenWarps(samples, levels), model.feature_spec(), refine_),
                  model);
  for (int k = 0; k < std::ssize(partition.parts); ++k) {
    const Samples own = samples.Where(
        [&](std::int64_t i) { return segments_[static_cast<std::size_t>(labels[i])].part == k; });
    AddPart(own, GivenWarps(own, levels), partition.parts[k], model);
  }
}

void MixtureConditional::AddPart(const Samples& samples, std::vector<Warp> given,
                                 operators::Interval bounds, const Pretrained& model) {
  const FeatureSpec& spec = model.feature_spec();
  const Histograms histograms(samples.target, {bounds}, samples, given, spec, refine_);
  const Warp& warp = histograms.coarse.target;
  facts_.resolution = std::max(facts_.resolution, warp.resolution);
  if (samples.weight.empty()) {
    facts_.remote_rows += std::ranges::count_if(
        samples.target, [&](double x) { return x < warp.range.lower || x > warp.range.upper; });
  }
  Part& part = parts_.emplace_back(Part{bounds, {samples, {bounds}, histograms, model}});
  if (spec.version < 2 || !MayBeNarrow(histograms.coarse)) return;

  LocationSpline ridge(samples, histograms.coarse);
  // On the finest grid the same ridge is twice as many cells wide.
  const double width = ridge.width() * (spec.givens == 1 && histograms.factor == 4 ? 2 : 1);
  part.residual_share = ResidualShare(width, samples.EffectiveRows());
  if (part.residual_share == 0) return;
  part.residual.emplace(Histograms(ridge.Residuals(samples), {.least_resolution = warp.resolution},
                                   samples, std::move(given), spec, refine_),
                        model);
  part.ridge = std::move(ridge);
}

Univariate MixtureConditional::Part::At(const Point& given) const {
  std::optional<Univariate> moved;
  if (ridge && residual) moved = Shift(residual->At(given), ridge->At(given), bounds);
  if (!moved) return plain.At(given);
  std::vector<operators::Component> blend;
  blend.push_back({residual_share, std::move(*moved)});
  if (residual_share < 1) blend.push_back({1 - residual_share, plain.At(given)});
  return Mix(std::move(blend));
}

Univariate MixtureConditional::AtPlaces(const Point& given) const {
  if (!labels_) return parts_.empty() ? Univariate({segments_[0].lower}, {0}) : parts_[0].At(given);
  const Univariate labels = labels_->At(given);
  std::vector<operators::Component> components;
  for (const Part& part : parts_) components.push_back({0, part.At(given)});
  std::vector<operators::Atom> atoms;
  double below = 0;
  for (int k = 0; k < std::ssize(segments_); ++k) {
    const double through = labels.Cdf(k + 0.5);
    const auto& [value, part] = segments_[k];
    if (part == Segment::kPointMass) {
      atoms.push_back({value, through - below});
    } else {
      components[part].weight += through - below;
    }
    below = through;
  }
  return Mix(std::move(components), std::move(atoms));
}

// Turns the levels of this axis and later ones into their places.
Univariate MixtureConditional::From(std::size_t axis, Point given) const {
  if (axis == axes_.size()) return AtPlaces(given);
  const auto& [categories, typical, constant] = axes_[axis];
  const std::optional<double> place = constant     ? typical[0]
                                      : categories ? categories->Encode(given[axis])
                                                   : given[axis];
  std::vector<operators::Component> components;
  for (const double value : place ? std::span(&*place, 1) : std::span(typical)) {
    if (!components.empty() && value == given[axis]) {
      ++components.back().weight;
      continue;
    }
    given[axis] = value;
    components.push_back({1, From(axis + 1, given)});
  }
  return Mix(std::move(components));
}

Univariate MixtureConditional::At(Point given) const { return From(0, given); }

}  // namespace condop::estimator
