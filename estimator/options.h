// What a user may say of a fit to samples.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "estimator/columns/partition.h"
#include "estimator/pretrained.h"

namespace condop::estimator {

enum class Effort : std::uint8_t {
  kFull,
  kQuick,  // Fewer and shorter learners, for exploring.
};

// full or quick.
[[nodiscard]] Effort EffortNamed(std::string_view name);

// It is told the steps done, and the most there may be. A fit may start counting again.
using ProgressReport = std::function<void(int done, int total)>;

struct Options {
  TargetType target_type = TargetType::kAuto;
  operators::Interval bounds = kWholeLine;  // The target's support.
  // Whether a given's values only name levels. Any distinct numbers will do.
  std::array<bool, kMaxGivens> category = {};
  std::optional<Pretrained>
      model;  // By default, the shipped one. The learners need one for two givens.
  Effort effort = Effort::kFull;
  ProgressReport
      progress;  // Of the learners' steps, or of the refits of bands and checks. May be empty.
  // Whether the last given is an exposure: a positive number to which the mean is proportional.
  bool exposure = false;

  [[nodiscard]] std::vector<bool> Categories(std::size_t givens) const {
    return std::vector<bool>(category.begin(), category.begin() + givens);
  }
};

}  // namespace condop::estimator
