#include "cli/grid_export.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "densities/grid.h"
#include "io/csv.h"
#include "io/file.h"
#include "io/npy.h"
#include "io/option_values.h"

namespace condop::cli {
namespace {

constexpr double kMaxNodes = 1e6;
constexpr std::size_t kMaxValues = 1'000'000'000;

}  // namespace

GridExport::GridExport(const Arguments& arguments) : path_(arguments.out) {
  Require(
      arguments.grid.empty() == path_.empty(),
      "--grid LO,HI,N and --out FILE go together; to save the printed result, redirect it with >");
  if (path_.empty()) return;
  Require(io::Extension(path_) == ".csv" || io::Extension(path_) == ".npy",
          "--out: the name {} must end in .csv or .npy", path_);
  const std::vector<double> grid = io::Numbers("--grid", arguments.grid);
  Require(
      grid.size() == 3 && grid[2] >= 2 && grid[2] <= kMaxNodes && grid[2] == std::floor(grid[2]),
      "--grid takes LO,HI,N with a whole N from 2 to {}, not {:?}", kMaxNodes, arguments.grid);
  const densities::Axis axis = Naming(
      "--grid", [&] { return densities::Axis::Trapezoid(grid[0], grid[1], std::lround(grid[2])); });
  nodes_.assign(axis.nodes.begin(), axis.nodes.end());
}

void GridExport::Write(const Fit& fit, std::span<const double> queries) const {
  if (path_.empty()) return;
  Require(queries.size() * nodes_.size() <= kMaxValues,
          "--grid: {} queries of {} points are over the limit of {} values", queries.size(),
          nodes_.size(), kMaxValues);
  const bool npy = io::Extension(path_) == ".npy";
  io::AtomicFile file(path_);
  file.Write(npy ? io::NpyHeader({{std::ssize(queries), std::ssize(nodes_)}})
                 : io::CsvHeader({{fit.given.name, "status", fit.target.name, "pdf"}}));
  for (const double given : queries) {
    std::vector<double> pdf(nodes_.size(), NAN);
    if (!std::isnan(given)) {
      const operators::Univariate distribution = fit.density.At(given);
      std::ranges::transform(nodes_, pdf.begin(), [&](double x) { return distribution.Pdf(x); });
    }
    io::CsvWriter writer;
    for (std::size_t i = 0; !npy && i < nodes_.size(); ++i) {
      writer.Number(given);
      writer.Text(fit.Status(given));
      writer.Number(nodes_[i]);
      writer.Number(pdf[i]);
      writer.EndRow();
    }
    file.Write(npy ? io::NpyData(pdf) : writer.text());
  }
  file.Commit();
}

}  // namespace condop::cli
