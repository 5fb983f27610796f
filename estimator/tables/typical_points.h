// The values of the givens at which a fit is shown, if the user names none.
#pragma once

#include <vector>

#include "estimator/columns/support.h"

namespace condop::estimator {

// The given that a figure runs along: the first that is not a category, if any.
[[nodiscard]] int RunningAxis(const Support& support);

// Quantiles, or the commonest levels. For two givens: a few values of the one that is held, and
// then of the running one among the rows near each.
[[nodiscard]] std::vector<Point> TypicalPoints(const Samples& rows, const Support& support);

}  // namespace condop::estimator
