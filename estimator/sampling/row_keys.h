// Hashes by which equal rows are found, in whatever order they stand.
#pragma once

#include <cstdint>
#include <vector>

#include "estimator/samples.h"

namespace condop::estimator {

// Equal, or both missing.
[[nodiscard]] inline bool SameValue(double a, double b) { return a == b || (a != a && b != b); }

// Of each row's givens, and of those with its target.
[[nodiscard]] std::vector<std::uint64_t> GivenKeys(const Samples& samples);
[[nodiscard]] std::vector<std::uint64_t> RowKeys(const Samples& samples);

}  // namespace condop::estimator
