// p(x | y) for one or two givens, from the operator in two frames: on the target as it is, and on
// the standardised residuals of location_scale.h. The first sees what stays at fixed values of x,
// such as bounds, and the second what moves with y, however finely. Their logarithmic pool is
//
//   p(x | y)  proportional to  p_plain(x | y)^(1 - w) p_residual(x | y)^w,
//
// with tails balanced as in tail_balance.h. Point masses come from the plain frame alone.
#pragma once

#include <optional>

#include "estimator/location/location_scale.h"
#include "estimator/operator/mixture_conditional.h"
#include "estimator/operator/tail_balance.h"

namespace condop::estimator {

struct DirectConditional {
  struct Frame {
    LocationScale model;
    MixtureConditional residual;
    double weight = 0;
    TailBalance balance;
  };

  MixtureConditional plain;
  std::optional<Frame> standardised;  // Unless hardly any row is continuous.

  [[nodiscard]] operators::Univariate At(const Point& given) const;
  // Likewise, before the tails are balanced.
  [[nodiscard]] std::pair<operators::Univariate, Anchor> Unbalanced(const Point& given) const;
  // The share of w that applies about this centre. Counts near their bound have no common shape.
  [[nodiscard]] double Trust(double centre) const;
  [[nodiscard]] std::size_t givens() const { return plain.axes.size(); }

  void Validate() const;
};

[[nodiscard]] Anchor AnchorOf(const BoxCox& transform, LocationScale::Local local);

}  // namespace condop::estimator
