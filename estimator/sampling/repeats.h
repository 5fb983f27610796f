// Copies of a row, as a join or a Metropolis chain leaves them, are one observation with more
// weight. Ties of discrete or rounded data are separate observations.
//
// Of D distinct rows, let m share a row's givens and d its target. Its chance of a tie is
//
//   min(1, (m - 1) (d - 1) / (D - 1)),
//
// or 1 if another row with its givens has the next value of an evenly spaced or shared target. That
// assumes nothing of how the givens depend on each other. A table has copies if its repeated rows
// far outnumber the sum of those chances. docs/reference/checking.md has the rest.
#pragma once

#include <vector>

#include "estimator/samples.h"

namespace condop::estimator {

// From canonical samples to canonical samples of the same weighted distribution. Without ties it
// costs one pass over the target.
[[nodiscard]] Samples MergeRepeats(Samples samples, const std::vector<bool>& category);

}  // namespace condop::estimator
