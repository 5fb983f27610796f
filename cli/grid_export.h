// --grid LO,HI,N --out FILE: the densities of all queries on one shared grid.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/fit.h"

namespace condop::cli {

class GridExport {
 public:
  // Checks the options. Without --grid, Write does nothing.
  explicit GridExport(const Arguments& arguments);

  // A .npy file is [queries, N]; a .csv file has a line for each pair. A NaN query gives NaN.
  void Write(const Fit& fit, std::span<const double> queries) const;

 private:
  std::string path_;
  std::vector<double> nodes_;
};

}  // namespace condop::cli
