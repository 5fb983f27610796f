#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "cli/commands.h"
#include "cli/fit.h"
#include "cli/grid_export.h"
#include "cli/new_rows.h"
#include "cli/report.h"

namespace condop::cli {
namespace {

constexpr std::int64_t kTaskRows = 256;

// The block's output lines. Rows are taken in order of the given, so that equal ones share work.
std::vector<std::string> Answer(const Fit& fit, const Levels& levels, const NewRows& rows,
                                const RowBlock& block) {
  const std::span<const double> givens = std::span(rows.given()).subspan(block.first);
  const std::size_t columns = levels.ColumnNames().size();
  std::vector<std::size_t> order(block.cells.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return std::is_lt(std::strong_order(givens[a], givens[b]));
  });

  std::vector<std::string> lines(order.size());
  ParallelRanges(std::ssize(order), kTaskRows, [&](std::int64_t begin, std::int64_t end) {
    std::optional<operators::Univariate> distribution;
    io::CsvWriter shared;
    for (std::int64_t k = begin; k < end; ++k) {
      const std::size_t i = order[k];
      if (k == begin || givens[i] != givens[order[k - 1]]) {
        shared = {};
        shared.Text(fit.Status(givens[i]));
        distribution.reset();
        if (std::isnan(givens[i])) {
          for (std::size_t c = 0; c < columns; ++c) shared.Number(NAN);
        } else {
          Summary(distribution.emplace(fit.density.At(givens[i])), levels).Write(shared);
        }
      }
      io::CsvWriter line = shared;
      if (rows.target() != nullptr) {
        const double x = (*rows.target())[block.first + i];
        const bool known = distribution && !std::isnan(x);
        line.Number(known ? distribution->Pdf(x) : NAN);
        line.Number(known ? distribution->Mass(x) : NAN);
        line.Number(known ? distribution->Cdf(x) : NAN);
      }
      line.EndRow();
      lines[i] = block.cells[i] + ',' + line.text();
    }
  });
  return lines;
}

}  // namespace

void RunPredict(const Arguments& arguments) {
  const Levels levels(arguments, "");
  const GridExport grid(arguments);
  const Fit fit = FitTable(arguments);
  const NewRows rows(arguments, /*keep_target=*/true);
  std::vector<std::string> added = levels.ColumnNames();
  added.insert(added.begin(), "status");
  if (rows.target() != nullptr) added.insert(added.end(), {"pdf", "mass", "cdf"});
  const std::string header = rows.Header(added);

  grid.Write(fit, rows.given());
  Print(header);
  rows.ForEachBlock([&](const RowBlock& block) {
    for (const std::string& line : Answer(fit, levels, rows, block)) Print(line);
  });
}

}  // namespace condop::cli
