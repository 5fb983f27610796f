// The conditioning paper's limits. Where it is wrong as printed, the statement is the repair and
// the printed form is the control.
#pragma once

#include <vector>

#include "verification/harness/limit.h"

namespace condop::verification {

// Theorems 4.4 and 4.6, Lemma C.1, and Example E.3.
[[nodiscard]] std::vector<Limit> ContinuityLimits();

// Proposition D.3, Theorem 4.7 and Example 4.8.
[[nodiscard]] std::vector<Limit> MollifierLimits();

// Theorem 3.11.
[[nodiscard]] Limit WholeSpaceLimit();

}  // namespace condop::verification
