// Fits the members of pooled_conditional.h, and their weights. The result depends on neither the
// number of threads nor the rows' order.
#pragma once

#include <optional>

#include "estimator/learners/pooled_conditional.h"
#include "estimator/options.h"

namespace condop::estimator {

// A fit to the givens themselves that missed something, and joins the pool.
struct Incumbent {
  DirectConditional conditional;
  double share = 0;  // Of the pool that it keeps, whatever the weights.
};

// `samples` is canonical. Empty if its target is constant, or all its givens are.
[[nodiscard]] std::optional<PooledConditional> FitPooled(
    const Samples& samples, const Options& options, const std::optional<Incumbent>& incumbent = {});

}  // namespace condop::estimator
