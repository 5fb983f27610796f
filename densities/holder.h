// The Hoelder seminorm over all pairs of nodes, with Euclidean distance on D x E:
//
//   [f]_alpha = max |f(z) - f(z')| / |z - z'|^alpha,   0 < alpha <= 1.
//
// Neighbours alone would underestimate it. Pairs of boxes that cannot beat the best pair so far
// are skipped, so the value is exact to 1e-12, and the cost is near linear unless many pairs tie.
#pragma once

#include "densities/field.h"

namespace condop::densities {

[[nodiscard]] double HolderSeminorm(const Field& f, double alpha);

// In y alone, uniformly in x (Remark E.2).
[[nodiscard]] double HolderSeminormInGiven(const Field& f, double alpha);

}  // namespace condop::densities
