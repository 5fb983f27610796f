// The givens of a fit that names none: every other column, but for those that only name their rows.
#pragma once

#include <string>
#include <vector>

#include "estimator/fit_options.h"

namespace condop::estimator {

// An identifier has no name, or is mostly different texts, or is different whole numbers that count
// the rows or stand under a name such as id or user_id. A note names them, and any empty column.
[[nodiscard]] std::vector<std::string> DefaultGivens(const table::Frame& frame,
                                                     const FitOptions& options,
                                                     table::Notes& notes);

}  // namespace condop::estimator
