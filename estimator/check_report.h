// A check, in the words and the JSON that both fronts give.
#pragma once

#include <string>
#include <vector>

#include "estimator/table_model.h"
#include "io/json.h"

namespace condop::estimator {

// As in "mean", "at 0", "in 90%" or "below 1%".
[[nodiscard]] std::string NameOf(Statistic statistic);

// As in "2 to 5", or a level's name.
[[nodiscard]] std::string RangeText(const table::Field& field, operators::Interval range,
                                    int digits);

// As in "rows, by 5-fold cross-validation", and why any blocks were held out.
[[nodiscard]] std::string DescribeSplit(const Diagnostics& result);

// Sentences: whether it passed, up to five faults, and what the givens gain.
[[nodiscard]] std::vector<std::string> Verdict(const table::Schema& schema,
                                               const Diagnostics& result);

// docs/reference/commands.md describes the keys.
[[nodiscard]] io::Json CheckReport(const TableModel& model, const Diagnostics& result);

}  // namespace condop::estimator
