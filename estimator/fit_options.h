// What a user may say of a fit to a table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "estimator/options.h"
#include "table/frame.h"

namespace condop::estimator {

struct FitOptions {
  std::string target;
  std::vector<std::string> given;        // If empty, every other column but identifiers.
  std::string weights;                   // A column of importance weights, if not empty.
  std::vector<std::string> categorical;  // Givens that are categories, whatever their cells.
  table::Spelling spelling;
  TargetType target_type = TargetType::kAuto;
  operators::Interval bounds = kWholeLine;  // The target's support.
  std::optional<Pretrained> model;          // In place of the shipped operator.
  Effort effort = Effort::kFull;
  // If not empty, a positive column to which the mean is proportional. It becomes the last given.
  std::string exposure;
  // If not empty, rows that share this column's value depend on each other. Checks and bands hold
  // them out together.
  std::string groups;

  // Those that a frame must have.
  [[nodiscard]] std::vector<std::string> Columns() const;
};

}  // namespace condop::estimator
