#include "verification/harness/criteria.h"

#include <algorithm>

namespace condop::verification {

ControlResult JudgeControl(std::string description, std::span<const operators::Bound> trials) {
  ControlResult result{std::move(description)};
  for (const operators::Bound& trial : trials) {
    if (!std::isfinite(trial.lhs + trial.rhs + trial.rounding))
      return {std::move(result.description), false, NAN};
    result.fired = result.fired || !trial.Holds();
    result.value = std::max(result.value, trial.rhs > 0 ? trial.Ratio() : trial.lhs);
  }
  return result;
}

}  // namespace condop::verification
