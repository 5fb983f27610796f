// The table of --rows, whose cells `predict` and `sample` repeat beside their answers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "estimator/joint_model.h"
#include "io/csv/table_file.h"

namespace condop::cli {

// Consecutive rows, each as CSV without its line ending.
struct RowBlock {
  std::size_t first = 0;
  std::vector<std::string> cells;
};

class RowsFile {
 public:
  // Without `keep_target`, the targets' columns are neither read nor repeated.
  RowsFile(const Arguments& arguments, const estimator::JointModel& model, bool keep_target);

  [[nodiscard]] const estimator::JointRows& rows() const { return rows_; }

  [[nodiscard]] bool Has(const std::string& column) const;

  // The header line: the table's own names, then `added`. Refuses a clash.
  [[nodiscard]] std::string Header(const std::vector<std::string>& added) const;

  // In order, a bounded number of rows at a time.
  void ForEachBlock(const std::function<void(const RowBlock&)>& visit) const;

 private:
  // A column that is repeated. If it was read as numbers, they start at `values`.
  struct Kept {
    std::size_t index;
    const double* values = nullptr;
    std::size_t stride = 1;
  };

  io::TableFile file_;
  estimator::JointRows rows_;
  std::vector<Kept> kept_;
};

}  // namespace condop::cli
