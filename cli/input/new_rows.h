// The table of --rows, whose cells `predict` and `sample` repeat beside their answers.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/data.h"
#include "io/table.h"

namespace condop::cli {

// Consecutive rows, each as CSV without its line ending.
struct RowBlock {
  std::size_t first = 0;
  std::vector<std::string> cells;
};

class NewRows {
 public:
  // Without `keep_target`, a target column is neither read nor repeated.
  NewRows(const Arguments& arguments, const Data& data, bool keep_target);

  [[nodiscard]] const std::vector<estimator::Point>& given() const { return given_; }
  // Null if there is no such column.
  [[nodiscard]] const std::vector<double>* target() const;

  // The header line: the table's own names, then `added`. Refuses a clash.
  [[nodiscard]] std::string Header(const std::vector<std::string>& added) const;

  // In order, a bounded number of rows at a time.
  void ForEachBlock(const std::function<void(const RowBlock&)>& visit) const;

 private:
  io::Table table_;
  std::size_t givens_;
  std::vector<estimator::Point> given_;
  std::vector<std::size_t> kept_;
};

}  // namespace condop::cli
