// A category as an axis. Its levels are put in order of their rows' mean rank in the target, so
// that like levels are neighbours and borrow from each other.
//
// Many small levels would be ordered by their own noise, which would look like dependence. Each row
// then goes where the other rows of its level would put it.
#pragma once

#include <optional>
#include <vector>

#include "estimator/samples.h"

namespace condop::estimator {

inline constexpr int kMaxLevels = 1000;

class Categories {
 public:
  // Each distinct value of that given is a level, and is replaced by its place 0, 1, ....
  // `samples` is canonical.
  Categories(Samples& samples, int axis);

  // Empty for a level that no row has.
  [[nodiscard]] std::optional<double> Encode(double level) const;
  // For a Reading: the number of levels, or 0 if the rows were placed one by one.
  [[nodiscard]] int labels() const { return one_by_one_ ? 0 : size(); }

 private:
  [[nodiscard]] int size() const { return static_cast<int>(levels_.size()); }

  bool one_by_one_ = false;
  std::vector<double> levels_;
  std::vector<double> places_;
};

}  // namespace condop::estimator
