#include "estimator/operator/mixture_conditional.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "densities/sample_statistics.h"
#include "operators/mixture.h"

namespace condop::estimator {
namespace {

using operators::Component;
using operators::Univariate;

constexpr int kTypicalLevels = 24;

MixtureConditional::Axis AxisOf(const TaskList& tasks, std::size_t a) {
  const std::vector<double>& column = tasks.samples().given[a];
  MixtureConditional::Axis axis{
      tasks.categories()[a], {column[0]}, std::ranges::all_of(column, [&](double v) {
        return v == column[0];
      })};
  if (!axis.categories) return axis;
  const std::vector<double> sorted = tasks.samples().Representatives(column);
  axis.typical.resize(kTypicalLevels);
  for (int k = 0; k < kTypicalLevels; ++k)
    axis.typical[k] = densities::SortedQuantile(sorted, (k + 0.5) / kTypicalLevels);
  return axis;
}

TargetFacts FactsOf(TaskList& tasks) {
  TargetFacts facts{.discrete = tasks.partition().parts.empty()};
  for (const auto& [value, part] : tasks.partition().segments) {
    if (part == Segment::kPointMass) facts.point_masses.push_back(value);
  }
  for (int part = 0; part < std::ssize(tasks.partition().parts); ++part) {
    const Warp& warp = tasks.HistogramsOf(part).coarse.target;
    facts.resolution = std::max(facts.resolution, warp.resolution);
    if (!tasks.samples().weight.empty()) continue;
    facts.remote_rows += std::ranges::count_if(tasks.SamplesOf(part).target, [&](double x) {
      return x < warp.range.lower || x > warp.range.upper;
    });
  }
  return facts;
}

Univariate MeanOfViews(const MixtureConditional::Part& part, const GridPoint& given) {
  std::vector<Component> views;
  for (const auto& [bend, density] : part.views) views.push_back({1, density.At(bend(given))});
  return Mix(std::move(views));
}

Univariate PartAt(const MixtureConditional::Part& part, const GridPoint& given) {
  const auto& residual = part.residual;
  std::optional<Univariate> moved;
  if (residual)
    moved = Shift(residual->density.At(given), residual->location.At(given), part.bounds);
  if (!moved) return MeanOfViews(part, given);
  std::vector<Component> blend;
  blend.push_back({residual->share, std::move(*moved)});
  if (residual->share < 1) blend.push_back({1 - residual->share, MeanOfViews(part, given)});
  return Mix(std::move(blend));
}

Univariate AtEncoded(const MixtureConditional& m, const GridPoint& given) {
  if (!m.labels)
    return m.parts.empty() ? Univariate({m.segments[0].lower}, {0}) : PartAt(m.parts[0], given);
  const Univariate labels = m.labels->At(given);
  std::vector<Component> components;
  for (const MixtureConditional::Part& part : m.parts)
    components.push_back({0, PartAt(part, given)});
  std::vector<operators::Atom> atoms;
  double below = 0;
  for (int k = 0; k < std::ssize(m.segments); ++k) {
    const double through = labels.Cdf(k + 0.5);
    const auto& [value, part] = m.segments[k];
    if (part == Segment::kPointMass) {
      atoms.push_back({value, through - below});
    } else {
      components[part].weight += through - below;
    }
    below = through;
  }
  return Mix(std::move(components), std::move(atoms));
}

// Encodes the levels of this axis and later ones.
Univariate From(const MixtureConditional& m, std::size_t axis, GridPoint given) {
  if (axis == m.axes.size()) return AtEncoded(m, given);
  const auto& [categories, typical, constant] = m.axes[axis];
  const std::optional<double> code = constant     ? typical[0]
                                     : categories ? categories->Encode(given[axis])
                                                  : given[axis];
  std::vector<Component> components;
  for (const double value : code ? std::span(&*code, 1) : std::span(typical)) {
    if (!components.empty() && value == given[axis]) {
      ++components.back().weight;
      continue;
    }
    given[axis] = value;
    components.push_back({1, From(m, axis + 1, given)});
  }
  return Mix(std::move(components));
}

}  // namespace

Univariate MixtureConditional::At(const Point& given) const {
  CheckPoint(given, axes.size());
  return From(*this, 0, {given.front(), given.back()});
}

void MixtureConditional::Validate() const {
  const auto fits = [&](const LogDensitySpline& density) {
    return density.givens() == axes.size();
  };
  bool valid = !axes.empty() && axes.size() <= kMaxGridGivens && !segments.empty() &&
               (!labels || fits(*labels));
  for (const Axis& axis : axes)
    valid = valid && !axis.typical.empty() && axis.typical.size() <= kTypicalLevels;
  for (const Segment& segment : segments)
    valid = valid && segment.part >= Segment::kPointMass && segment.part < std::ssize(parts);
  for (const auto& [bounds, views, residual] : parts) {
    valid =
        valid && !views.empty() && std::ranges::all_of(views, fits, &View::density) &&
        (!residual || (fits(residual->density) && residual->location.axes.size() == axes.size()));
  }
  Require(valid, "the parts of the conditional do not fit together");
}

MixtureConditional FitMixture(Samples samples, const Options& options) {
  const Pretrained& model =
      options.model ? *options.model : Pretrained::Shipped(static_cast<int>(samples.given.size()));
  Require(model.feature_spec().givens == std::ssize(samples.given),
          "the model takes {} given column(s), not {}", model.feature_spec().givens,
          samples.given.size());
  TaskList tasks(std::move(samples), options, model.feature_spec());
  MixtureConditional mixture;
  for (std::size_t a = 0; a < tasks.categories().size(); ++a)
    mixture.axes.push_back(AxisOf(tasks, a));
  mixture.segments = tasks.partition().segments;
  for (const operators::Interval bounds : tasks.partition().parts)
    mixture.parts.push_back({bounds});
  for (const TaskId& id : tasks.ids()) {
    std::optional<Task> task = tasks.Make(id);
    if (!task) continue;
    LogDensitySpline density = ApplyOperator(task->histograms, model);
    if (id.kind == TaskId::Kind::kLabels) {
      mixture.labels = std::move(density);
    } else if (task->location) {
      mixture.parts[id.part].residual = {std::move(*task->location), std::move(density),
                                         task->share};
    } else {
      mixture.parts[id.part].views.push_back({id.bend, std::move(density)});
    }
  }
  mixture.facts = FactsOf(tasks);
  return mixture;
}

}  // namespace condop::estimator
