// A table model, in the words and the JSON that both fronts give.
#pragma once

#include <string>

#include "estimator/table_model.h"
#include "io/json.h"

namespace condop::estimator {

// A number, or else the text of a date or a level.
[[nodiscard]] io::Json Shown(const table::Field& field, double value);

// How the target and the weights were read, as a sentence without its full stop.
[[nodiscard]] std::string DescribeTarget(const TableModel& model);

// The values whose probabilities a summary lists: the point masses and, of whole numbers, all that
// lie among the data if they are few, or else 0 if it is the least.
[[nodiscard]] std::vector<double> ListedValues(const TableModel& model);

// As in "a, b and c".
[[nodiscard]] std::string ListGivens(const TableModel& model);

// The facts that every JSON result about a table starts with.
[[nodiscard]] io::Json About(const TableModel& model);

}  // namespace condop::estimator
