// p(x | y) is the same when the weights are multiplied by any function of y. So within each cell of
// a given, they are multiplied by
//
//   sum w / sum w^2,
//
// after which a cell's weight is its own effective sample size, and the table's is the sum of
// those. A stratum of small weight then counts as the rows that it has.
#pragma once

#include <vector>

#include "estimator/samples.h"

namespace condop::estimator {

// From canonical samples to canonical samples. It acts on up to three givens, and only on those
// that the weights depend on beyond chance.
[[nodiscard]] Samples LocallyWeighted(Samples samples, const std::vector<bool>& category);

}  // namespace condop::estimator
