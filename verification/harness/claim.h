// How a statement about random objects is tried: on seeded draws, on a family where it is tight,
// and with controls that the same test must reject.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/random.h"
#include "operators/bounds.h"
#include "verification/harness/report.h"

namespace condop::verification {

using Draw = std::function<operators::Bound(Random&)>;

struct FalseClaim {
  std::string description;
  Draw draw;
};

struct Claim {
  std::string statement;
  std::string claim;
  Draw draw;
  // Cases of equality, on which the ratio must be 1. Without them the claim is an identity: its
  // left side is a gap, and its right side 0.
  Draw tight;
  std::vector<FalseClaim> controls;
};

[[nodiscard]] Result Check(const Claim& claim, int draws, std::uint64_t seed);

}  // namespace condop::verification
