// Distributions made from others.
#pragma once

#include <optional>
#include <vector>

#include "operators/univariate.h"

namespace condop::operators {

struct Component {
  double weight;
  Univariate distribution;
};

// sum_k w_k p_k + sum_j m_j delta(x_j), normalised. A density may jump where a component ends.
[[nodiscard]] Univariate Mix(std::vector<Component> components, std::vector<Atom> atoms = {});

// p with this density in place of its own, scaled to the same probability. The nodes are several.
[[nodiscard]] Univariate WithDensity(const Univariate& p, std::vector<double> nodes,
                                     std::vector<double> density);

// The law of X + offset, given that it lies within `bounds`, for X without point masses.
// Empty if no probability is left, or if the offset's rounding hides the spread of X.
[[nodiscard]] std::optional<Univariate> Shift(const Univariate& distribution, double offset,
                                              Interval bounds);

}  // namespace condop::operators
