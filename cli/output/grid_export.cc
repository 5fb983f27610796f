#include "cli/output/grid_export.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "cli/output/report.h"
#include "densities/grid.h"
#include "io/arrays/npy.h"
#include "io/csv/csv.h"
#include "io/file.h"
#include "io/terminal/option_values.h"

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
  const densities::Axis axis = WithContext(
      "--grid", [&] { return densities::Axis::Trapezoid(grid[0], grid[1], std::lround(grid[2])); });
  nodes_.assign(axis.nodes.begin(), axis.nodes.end());
}

void GridExport::Accept(const estimator::JointModel& model) const {
  Require(!wanted() || model.size() == 1, "--grid needs a single target");
}

void GridExport::Write(const estimator::TableModel& model, const SummarySpec& spec,
                       std::span<const Query> queries) const {
  if (path_.empty()) return;
  Require(queries.size() * nodes_.size() <= kMaxValues,
          "--grid: {} queries of {} points are over the limit of {} values", queries.size(),
          nodes_.size(), kMaxValues);
  const bool npy = io::Extension(path_) == ".npy";
  if (const estimator::TargetFacts& facts = model.density().target_facts(); facts.whole) {
    Note("--grid holds a histogram: the probability of the nearest whole number, per unit");
  } else if (!facts.point_masses.empty()) {
    Note("--grid holds the density alone, without the point masses");
  }
  std::vector<std::int64_t> shape = {std::ssize(queries), std::ssize(nodes_)};
  std::vector<std::string> names = model.schema().GivenNames();
  names.insert(names.end(), {"status", model.schema().target.name, "pdf"});
  const std::size_t width = spec.bands ? 3 : 1;
  if (spec.bands) {
    shape.push_back(3);
    names.insert(names.end(), {"pdf_lower", "pdf_upper"});
  }
  io::AtomicFile file(path_);
  file.Write(npy ? io::NpyHeader(shape) : io::CsvHeader(names));
  for (const auto& [point, shown] : queries) {
    const estimator::Answer answer = model.At(point, spec.bands);
    std::vector<double> pdf;
    for (const double x : nodes_) {
      pdf.push_back(answer.Height(x));
      if (!spec.bands) continue;
      const auto [lower, upper] = answer.HeightBand(x);
      pdf.insert(pdf.end(), {lower, upper});
    }
    io::CsvWriter writer;
    for (std::size_t i = 0; !npy && i < nodes_.size(); ++i) {
      for (const io::Json& value : shown) WriteCell(writer, value);
      writer.Text(StatusName(answer.status));
      writer.Number(nodes_[i]);
      for (std::size_t k = 0; k < width; ++k) writer.Number(pdf[i * width + k]);
      writer.EndRow();
    }
    file.Write(npy ? io::NpyData(pdf) : writer.text());
  }
  file.Commit();
}

}  // namespace condop::cli
