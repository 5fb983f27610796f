// Which rows a cross-validation holds out together.
#pragma once

#include <cstdint>
#include <vector>

#include "estimator/sampling/units.h"

namespace condop::estimator {

struct Folds {
  int count = 0;
  std::vector<std::int8_t> of_row;  // -1 if it is never held out.
  std::vector<bool> scored;         // Whether it is forecast when it is.
};

// Five folds of whole units. Over 50,000 rows only 10,000 are scored, and if the units are rows,
// those are the only fold.
[[nodiscard]] Folds AssignFolds(std::int64_t rows, const Units& units);

}  // namespace condop::estimator
