// The logarithmic opinion pool of two distributions.
#pragma once

#include "operators/univariate.h"

namespace condop::estimator {

// The density p^(1 - w) q^w, with the point masses of p. The nodes of q lie within those of p.
[[nodiscard]] operators::Univariate LogPool(const operators::Univariate& p,
                                            const operators::Univariate& q, double w);

}  // namespace condop::estimator
