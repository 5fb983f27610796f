// The conditioning paper's inequalities and identities, each with its sharp family and controls.
#pragma once

#include <vector>

#include "verification/conditioning_paper/bound_functions.h"
#include "verification/harness/inequality.h"

namespace condop::verification {

// Sections 4.1 and 4.2, and their remarks in appendices B, D and E.
[[nodiscard]] std::vector<Inequality> StabilityStatements(const BoundFunctions& bounds);

// Lemma C.1, and the extension of G* to which Theorem 3.11 is applied.
[[nodiscard]] std::vector<Inequality> TruncationStatements(const BoundFunctions& bounds);

[[nodiscard]] inline std::vector<Inequality> Inequalities(const BoundFunctions& bounds = {}) {
  std::vector<Inequality> all = StabilityStatements(bounds);
  all.append_range(TruncationStatements(bounds));
  return all;
}

// For an identity: the largest gap, with an allowance for rounding at this size of value.
[[nodiscard]] operators::Bound Gap(const Eigen::ArrayXXd& a, const Eigen::ArrayXXd& b, double size);

}  // namespace condop::verification
