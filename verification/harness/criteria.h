// The rules that inequalities and claims share: when a bound is tight, and when a control fires.
#pragma once

#include <cmath>
#include <span>
#include <string>

#include "operators/bounds.h"
#include "verification/harness/report.h"

namespace condop::verification {

// Within 1% of the ratio's known supremum. A right side that is too large holds, but fails this.
[[nodiscard]] inline bool Tight(double worst_ratio, double supremum = 1) {
  return std::abs(worst_ratio / supremum - 1) <= 0.01;
}

// A control fires if one trial is violated and all are finite: NaN or an overflow shows that the
// control is broken, not that it is false. Its value is the worst ratio, or an identity's gap.
[[nodiscard]] ControlResult JudgeControl(std::string description,
                                         std::span<const operators::Bound> trials);

}  // namespace condop::verification
