// --grid LO,HI,N --out FILE: the densities of all queries on one shared grid.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/input/queries.h"
#include "cli/output/summary.h"
#include "estimator/joint_model.h"

namespace condop::cli {

class GridExport {
 public:
  // Checks the options. Without --grid, Write does nothing.
  explicit GridExport(const Arguments& arguments);

  // Refuses several targets.
  void Accept(const estimator::JointModel& model) const;

  [[nodiscard]] bool wanted() const { return !path_.empty(); }

  // A .npy file is [queries, N]; a .csv file has a line for each pair. With bands, the
  // array is [queries, N, 3]: the density, then its band. A NaN query gives NaN.
  void Write(const estimator::TableModel& model, const SummarySpec& spec,
             std::span<const Query> queries) const;

 private:
  std::string path_;
  std::vector<double> nodes_;
};

}  // namespace condop::cli
