// From the user's table to a conditional density, with notes on what was left out or assumed.
#pragma once

#include <string_view>

#include "cli/arguments.h"
#include "estimator/conditional_density.h"
#include "io/table.h"

namespace condop::cli {

struct Fit {
  estimator::Pretrained model;
  io::Column target;  // Complete rows only.
  io::Column given;
  std::size_t rows_left_out;
  estimator::ConditionalDensity density;

  // ok, extrapolated, or missing for NaN.
  [[nodiscard]] std::string_view Status(double given_value) const;
};

[[nodiscard]] Fit FitTable(const Arguments& arguments);

}  // namespace condop::cli
