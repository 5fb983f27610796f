// The stability bounds on a user's own two densities.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "densities/field.h"
#include "densities/marginals.h"
#include "verification/harness/report.h"

namespace condop::verification {

struct PairReport {
  std::string heading;  // The masses, delta and eta, and what they mean for the bounds.
  std::vector<Result> results;
};

// `box` is the B of Lemma 4.3; by default all of E.
[[nodiscard]] PairReport CheckPair(const densities::Field& p, const densities::Field& q,
                                   double alpha, const std::optional<densities::Box>& box);

}  // namespace condop::verification
