// What a user may say of a fit to samples.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "estimator/columns/partition.h"
#include "estimator/pretrained.h"

namespace condop::estimator {

struct Options {
  TargetType target_type = TargetType::kAuto;
  operators::Interval bounds = kWholeLine;  // The target's support.
  // Whether a given's values only name levels. Any distinct numbers will do.
  std::array<bool, kMaxGivens> category = {};
  std::optional<Pretrained> model;  // By default, the shipped one for that many givens.

  [[nodiscard]] std::vector<bool> Categories(std::size_t givens) const {
    return std::vector<bool>(category.begin(), category.begin() + givens);
  }
};

}  // namespace condop::estimator
