#include "estimator/options.h"

#include "base/error.h"

namespace condop::estimator {

Effort EffortNamed(std::string_view name) {
  Require(name == "full" || name == "quick", "the effort is full or quick, not {:?}", name);
  return name == "quick" ? Effort::kQuick : Effort::kFull;
}

}  // namespace condop::estimator
