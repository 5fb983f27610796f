#include "estimator/operator/mixture_conditional.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "operators/mixture.h"

namespace condop::estimator {
namespace {

using operators::Component;
using operators::Univariate;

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
      atoms.push_back({value, (through - below) * m.Factor(k)});
    } else {
      components[part].weight += (through - below) * m.Factor(k);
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

GridPoint MixtureConditional::Held(GridPoint given) const {
  for (std::size_t a = 0; a < axes.size(); ++a) {
    if (axes[a].constant) given[a] = axes[a].typical[0];
  }
  return given;
}

void MixtureConditional::Validate() const {
  const auto fits = [&](const LogDensitySpline& density) {
    return density.givens() == axes.size();
  };
  bool valid = !axes.empty() && axes.size() <= kMaxGridGivens && !segments.empty() &&
               (!labels || fits(*labels)) && (factors.empty() || factors.size() == segments.size());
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

TargetFacts FactsOf(const Partition& partition) {
  TargetFacts facts{.discrete = partition.parts.empty(), .whole = partition.step > 0};
  for (const auto& [value, part] : partition.segments) {
    if (part == Segment::kPointMass) facts.point_masses.push_back(value);
  }
  return facts;
}

}  // namespace condop::estimator
