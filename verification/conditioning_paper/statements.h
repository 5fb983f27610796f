// The conditioning paper's inequalities and identities, each with its sharp family and controls.
#pragma once

#include <vector>

#include "verification/harness/inequality.h"

namespace condop::verification {

// Sections 4.1 and 4.2, and their remarks in appendices B, D and E.
[[nodiscard]] std::vector<Inequality> StabilityStatements();

// Lemma C.1 and Theorem 3.11.
[[nodiscard]] std::vector<Inequality> TruncationStatements();

// For an identity: the largest gap, with an allowance for rounding at this size of value.
[[nodiscard]] operators::Bound Gap(const Eigen::ArrayXXd& a, const Eigen::ArrayXXd& b, double size);

}  // namespace condop::verification
