// From a frame to the rows that a fit or a score uses, with notes on what was left out.
#pragma once

#include <cstdint>

#include "estimator/fit_options.h"
#include "estimator/samples.h"
#include "table/schema.h"

namespace condop::estimator {

struct TrainingTable {
  table::Schema schema;
  Samples rows;  // Usable ones, of positive weight. A category's values index its levels.
  std::int64_t rows_left_out = 0;
  std::vector<double> groups;  // One for each row, or none.
};

// Any exposure is the last of the options' givens. Or the last `later` are further targets: numbers
// that a row must have.
// Refuses a last row of totals, and a category whose levels seem to name single rows.
[[nodiscard]] TrainingTable ReadTrainingTable(table::Frame frame, const FitOptions& options,
                                              table::Notes& notes, std::size_t later = 0);

// The usable rows of another table. They are weighted if it has the column `weights`. With
// `exposure`, they need the last given.
[[nodiscard]] Samples ReadTestRows(table::Frame frame, const table::Schema& schema, bool exposure,
                                   const std::string& weights, table::Notes& notes,
                                   std::size_t later = 0);

}  // namespace condop::estimator
