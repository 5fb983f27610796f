// A category as an axis, by ordinal target encoding. Its levels are put in order of their rows'
// mean rank in the target, so that like levels are neighbours and borrow from each other.
//
// Many levels would be ordered by their own noise, which would look like dependence. Each row
// then goes where the other rows of its level would put it.
#pragma once

#include <optional>
#include <vector>

#include "estimator/samples.h"

namespace condop::estimator {

inline constexpr int kMaxLevels = 10'000;
// More than this go through the learners.
inline constexpr int kMaxGridLevels = 1000;

struct Categories {
  std::vector<double> levels;  // Increasing.
  std::vector<double> codes;   // Each level's place 0, 1, ... on the axis.
  bool one_by_one = false;     // Whether each row was encoded by the other rows of its level.

  // Empty for a level that no row has.
  [[nodiscard]] std::optional<double> Encode(double level) const;
  // For a Reading: the number of levels, or 0 if the rows were encoded one by one.
  [[nodiscard]] int labels() const { return one_by_one ? 0 : static_cast<int>(levels.size()); }

  void Validate() const;
};

// Each distinct value of that given is a level, and is replaced by its code. `samples` is
// canonical.
[[nodiscard]] Categories EncodeCategory(Samples& samples, int axis);

}  // namespace condop::estimator
