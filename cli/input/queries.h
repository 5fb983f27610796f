// The values of the givens at which to answer.
#pragma once

#include <vector>

#include "cli/arguments.h"
#include "cli/fit.h"
#include "io/json.h"

namespace condop::cli {

struct Query {
  estimator::Point point;
  io::Json shown;  // An array, with a number or a level's name for each given.
};

[[nodiscard]] Query QueryAt(const Data& data, const estimator::Point& point);

// Each --at is V or GIVEN=V; for two givens, two of those with a comma between.
[[nodiscard]] std::vector<Query> TypedQueries(const Arguments& arguments, const Data& data);

// Quantiles, or the commonest levels. For two givens: a few values of the held one, and then of the
// other among the rows near each.
[[nodiscard]] std::vector<Query> RepresentativeQueries(const Fit& fit);

// The given that a figure runs along: the first that is a number, if any. The other is held.
[[nodiscard]] int RunningAxis(const Data& data);

}  // namespace condop::cli
