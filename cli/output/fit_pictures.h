// What to draw of a fit: one picture, or with two givens one for each of up to three held values.
#pragma once

#include <vector>

#include "cli/fit.h"
#include "cli/input/queries.h"
#include "cli/output/picture.h"

namespace condop::cli {

// There is at least one query. The pictures refer to `fit`.
[[nodiscard]] std::vector<Picture> PicturesOf(const Fit& fit, const std::vector<double>& quantiles,
                                              const std::vector<Query>& queries);

}  // namespace condop::cli
