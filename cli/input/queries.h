// The values of the givens at which to answer.
#pragma once

#include <vector>

#include "cli/arguments.h"
#include "estimator/table_model.h"
#include "io/json.h"

namespace condop::cli {

struct Query {
  estimator::Point point;
  io::Json shown;  // An array, with a number, a date or a level's name for each given.
};

[[nodiscard]] Query QueryAt(const table::Schema& schema, const estimator::Point& point);

// Each --at is V or GIVEN=V; for several givens, one of those for each, with commas between.
[[nodiscard]] std::vector<Query> TypedQueries(const Arguments& arguments,
                                              const estimator::TableModel& model);

}  // namespace condop::cli
