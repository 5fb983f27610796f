// The table of --rows, whose cells `predict` and `sample` repeat beside their answers. It is
// read twice, to check it all before any answer, and never held in memory.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "estimator/joint_model.h"
#include "io/csv/table_file.h"

namespace condop::cli {

// Consecutive rows.
struct RowBlock {
  std::vector<std::string> cells;  // Of each, as CSV without its line ending.
  estimator::JointRows rows;
};

class RowsFile {
 public:
  // Without `keep_target`, the targets' columns are neither read nor repeated.
  RowsFile(const Arguments& arguments, const estimator::JointModel& model, bool keep_target);

  [[nodiscard]] bool has_targets() const { return has_targets_; }

  [[nodiscard]] bool Has(const std::string& column) const;

  // The header line: the table's own names, then `added`. Refuses a clash.
  [[nodiscard]] std::string Header(const std::vector<std::string>& added) const;

  // In order, a bounded number of rows at a time. There is at least one block.
  void ForEachBlock(const std::function<void(const RowBlock&)>& visit) const;

 private:
  // A column that is repeated, and its place among the givens or targets if it is read as numbers.
  struct Kept {
    std::size_t index;
    std::optional<std::size_t> given;
    std::optional<std::size_t> target;
  };

  [[nodiscard]] RowBlock Block(table::Frame frame, std::span<const std::string> cells) const;

  estimator::JointModel model_;
  table::Spelling spelling_;
  io::TableFile file_;
  table::Frame survey_;
  bool has_targets_ = false;
  std::vector<Kept> kept_;
};

}  // namespace condop::cli
