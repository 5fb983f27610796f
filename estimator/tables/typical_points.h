// The values of the givens at which a fit is shown, if the user names none.
#pragma once

#include <vector>

#include "estimator/conditional_density.h"

namespace condop::estimator {

// The givens, with the one that a figure runs along first. Many are in order of importance, and of
// two a number comes before a category. An exposure comes last.
[[nodiscard]] std::vector<int> RankedGivens(const ConditionalDensity& density);

// Each given's median or commonest level.
[[nodiscard]] Point CentralPoint(const ConditionalDensity& density);

// Quantiles of the first of those givens, or its commonest levels. With two, that is among the rows
// near each of a few values of the other. With more, the others are at the central point.
[[nodiscard]] std::vector<Point> TypicalPoints(const Samples& rows,
                                               const ConditionalDensity& density);

}  // namespace condop::estimator
