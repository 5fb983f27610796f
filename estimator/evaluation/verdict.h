// Picks the differences that are both beyond chance and large enough to matter.
//
// By Bonferroni's bound, right forecasts show any such difference in at most 1% of tables. Half of
// that goes to the tests on all rows, so that many givens do not blunt them.
#pragma once

#include "estimator/evaluation/findings.h"

namespace condop::estimator {

// Sets the verdict's fields. If the target is never negative, its mean is an `amount`, and a
// relative difference matters too.
void Judge(Diagnostics& result, bool amount);

// Whether one of so many shares differs beyond chance, and by enough to matter.
[[nodiscard]] bool ShareIsOff(const Comparison& share, int tests);

}  // namespace condop::estimator
