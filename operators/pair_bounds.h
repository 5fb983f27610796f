// Every bound of bounds.h that applies to one pair of densities.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "operators/bounds.h"

namespace condop::operators {

struct NamedBound {
  std::string statement;
  std::optional<Bound> bound;
  std::string unmet;  // The hypothesis that fails, if there is no bound.
};

struct PairBounds {
  double eta;
  double delta;
  double delta_on_box;
  std::vector<NamedBound> bounds;
};

// `box` is the B of Lemma 4.3; by default all of E.
[[nodiscard]] PairBounds BoundPair(const densities::Field& p, const densities::Field& q,
                                   double alpha, const std::optional<densities::Box>& box = {});

}  // namespace condop::operators
