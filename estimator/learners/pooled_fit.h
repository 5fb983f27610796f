// Fits the members of pooled_conditional.h, and their weights. The result depends on neither the
// number of threads nor the rows' order.
#pragma once

#include <optional>

#include "estimator/learners/pooled_conditional.h"

namespace condop::estimator {

// `samples` is canonical. Empty if its target is constant, or all its givens are.
[[nodiscard]] std::optional<PooledConditional> FitPooled(const Samples& samples,
                                                         const Options& options);

}  // namespace condop::estimator
