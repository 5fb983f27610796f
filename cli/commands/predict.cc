#include "cli/commands/commands.h"
#include "cli/input/model.h"
#include "cli/input/rows_file.h"
#include "cli/output/grid_export.h"
#include "cli/output/report.h"
#include "estimator/description.h"

namespace condop::cli {
namespace {

using estimator::Answer;
using estimator::TableModel;

void WriteAtTarget(const Answer& answer, double x, bool bands, io::CsvWriter& line) {
  for (const double value : {answer.Pdf(x), answer.Mass(x), answer.Cdf(x)}) line.Number(value);
  if (!bands) return;
  for (const auto& [lower, upper] : {answer.PdfBand(x), answer.MassBand(x)}) {
    line.Number(lower);
    line.Number(upper);
  }
}

std::vector<std::string> Lines(const TableModel& model, const SummarySpec& spec,
                               const estimator::NewRows& rows, bool z_score,
                               const RowBlock& block) {
  std::vector<std::string> lines(block.cells.size());
  model.ForEachAnswer(rows.given.Slice(block.first, lines.size()), spec.bands,
                      [&](const Answer& answer, std::span<const std::size_t> alike) {
                        io::CsvWriter shared;
                        shared.Text(StatusName(answer.status));
                        Summary(answer, spec).Write(shared);
                        for (const std::size_t i : alike) {
                          io::CsvWriter line = shared;
                          if (rows.target)
                            WriteAtTarget(answer, (*rows.target)[block.first + i],
                                          spec.bands.has_value(), line);
                          if (z_score) line.Number(answer.ZScore((*rows.target)[block.first + i]));
                          line.EndRow();
                          lines[i] = block.cells[i] + ',' + line.text();
                        }
                      });
  return lines;
}

}  // namespace

void RunPredict(const Arguments& arguments) {
  const SummarySpec spec(arguments, "");
  const GridExport grid(arguments);
  const TableModel model = OpenModel(arguments);
  Note(DescribeTarget(model));
  const RowsFile file(arguments, model, /*keep_target=*/true);
  const estimator::NewRows& rows = file.rows();
  std::vector<std::string> added = spec.ColumnNames();
  added.insert(added.begin(), "status");
  if (rows.target) added.insert(added.end(), {"pdf", "mass", "cdf"});
  if (rows.target && spec.bands)
    added.insert(added.end(), {"pdf_lower", "pdf_upper", "mass_lower", "mass_upper"});
  const bool z_score = rows.target && !file.Has("z_score");
  if (z_score) added.emplace_back("z_score");
  if (rows.target && !z_score)
    Note("the rows have a column z_score of their own, so none is added");
  const std::string header = file.Header(added);

  if (grid.wanted()) {
    std::vector<Query> queries;
    for (std::size_t i = 0; i < rows.given.size(); ++i)
      queries.push_back(QueryAt(model.schema(), rows.given[i]));
    grid.Write(model, spec, queries);
  }
  file.ForEachBlock([&](const RowBlock& block) {
    const std::vector<std::string> lines = Lines(model, spec, rows, z_score, block);
    // Only now, so that a refusal leaves no output.
    if (block.first == 0) Print(header);
    for (const std::string& line : lines) Print(line);
  });
}

}  // namespace condop::cli
