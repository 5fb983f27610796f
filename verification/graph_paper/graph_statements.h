// The statements of the graph paper, in the forms that docs/papers/graphs.md reconstructs.
#pragma once

#include <vector>

#include "verification/harness/claim.h"
#include "verification/harness/limit.h"

namespace condop::verification {

// Empirical graphs, and Lemmas 13 to 15.
[[nodiscard]] std::vector<Claim> TransportClaims();

// The left inverse, the regulariser, the Tikhonov map and patches.
[[nodiscard]] std::vector<Claim> RegulariserClaims();
[[nodiscard]] std::vector<Limit> RegulariserLimits();

// Attention on measures, and the transformers' symmetries.
[[nodiscard]] std::vector<Claim> AttentionClaims();

}  // namespace condop::verification
