#include <cmath>

#include "cli/commands/commands.h"
#include "cli/fit.h"
#include "cli/input/new_rows.h"
#include "cli/output/grid_export.h"
#include "cli/output/report.h"
#include "estimator/distinct.h"

namespace condop::cli {
namespace {

// The block's output lines.
std::vector<std::string> Answer(const Fit& fit, const SummarySpec& levels, const NewRows& rows,
                                const RowBlock& block) {
  const auto givens = std::span(rows.given()).subspan(block.first, block.cells.size());
  const std::size_t columns = levels.ColumnNames().size();
  std::vector<std::string> lines(givens.size());
  estimator::ForEachDistinct(
      givens, [&](const estimator::Point& given, std::span<const std::size_t> alike) {
        std::optional<operators::Univariate> distribution;
        std::optional<estimator::Band> band;
        io::CsvWriter shared;
        shared.Text(fit.Status(given));
        if (Missing(given)) {
          for (std::size_t c = 0; c < columns; ++c) shared.Number(NAN);
        } else {
          band = fit.BandAt(given);
          Summary(distribution.emplace(fit.density.At(given)), levels, band).Write(shared);
        }
        for (const std::size_t i : alike) {
          io::CsvWriter line = shared;
          if (rows.target() != nullptr) {
            const double x = (*rows.target())[block.first + i];
            const bool known = distribution && !std::isnan(x);
            line.Number(known ? distribution->Pdf(x) : NAN);
            line.Number(known ? distribution->Mass(x) : NAN);
            line.Number(known ? distribution->Cdf(x) : NAN);
            for (const auto summary : {&estimator::Band::Pdf, &estimator::Band::Mass}) {
              if (!levels.bands) break;
              const auto [lower, upper] =
                  known && band ? (*band.*summary)(x) : operators::Interval{NAN, NAN};
              line.Number(lower);
              line.Number(upper);
            }
          }
          line.EndRow();
          lines[i] = block.cells[i] + ',' + line.text();
        }
      });
  return lines;
}

}  // namespace

void RunPredict(const Arguments& arguments) {
  const SummarySpec levels(arguments, "");
  const GridExport grid(arguments);
  const Fit fit(ReadData(arguments), levels.bands);
  Note(fit.Reading());
  const NewRows rows(arguments, fit.data, /*keep_target=*/true);
  std::vector<std::string> added = levels.ColumnNames();
  added.insert(added.begin(), "status");
  if (rows.target() != nullptr) added.insert(added.end(), {"pdf", "mass", "cdf"});
  if (rows.target() != nullptr && levels.bands)
    added.insert(added.end(), {"pdf_lower", "pdf_upper", "mass_lower", "mass_upper"});
  const std::string header = rows.Header(added);

  if (grid.wanted()) {
    std::vector<Query> queries;
    for (const estimator::Point& point : rows.given()) queries.push_back(QueryAt(fit.data, point));
    grid.Write(fit, levels, queries);
  }
  Print(header);
  rows.ForEachBlock([&](const RowBlock& block) {
    for (const std::string& line : Answer(fit, levels, rows, block)) Print(line);
  });
}

}  // namespace condop::cli
