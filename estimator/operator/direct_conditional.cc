#include "estimator/operator/direct_conditional.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "estimator/operator/log_pool.h"

namespace condop::estimator {

using operators::Univariate;

Anchor AnchorOf(const BoxCox& transform, LocationScale::Local local) {
  const double centre = transform.Inverse(local.location);
  return {centre, local.scale / transform.Slope(centre)};
}

double DirectConditional::Trust(double centre) const {
  constexpr double kSteps = 4;
  const auto [lower, upper] = plain.parts[0].bounds;
  const double room = std::max(0.0, std::min(centre - lower, upper - centre));
  return 1 / (1 + std::pow(kSteps * plain.facts.resolution / room, 2));
}

std::pair<Univariate, Anchor> DirectConditional::Unbalanced(const Point& given) const {
  Univariate p = plain.At(given);
  if (!standardised || p.nodes().empty()) return {std::move(p), Anchor{}};
  const LocationScale& model = standardised->model;
  const LocationScale::Local local = model.At(given);
  const Anchor anchor = AnchorOf(model.transform, local);
  if (const std::optional<Univariate> other = model.Unstandardised(
          standardised->residual.At(given), local, {p.nodes().front(), p.nodes().back()}))
    p = LogPool(p, *other, standardised->weight * Trust(anchor.centre));
  return {std::move(p), anchor};
}

Univariate DirectConditional::At(const Point& given) const {
  auto [p, anchor] = Unbalanced(given);
  return standardised ? standardised->balance.Apply(std::move(p), anchor) : std::move(p);
}

void DirectConditional::Validate() const {
  if (!standardised) return;
  standardised->model.location.Check(givens());
  standardised->model.log_scale.Check(givens());
  Require(!plain.parts.empty() && standardised->residual.axes.size() == givens() &&
              standardised->weight >= 0 && standardised->weight <= 1,
          "the two frames do not fit together");
}

}  // namespace condop::estimator
