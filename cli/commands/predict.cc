#include <ranges>

#include "cli/commands/commands.h"
#include "cli/input/model.h"
#include "cli/input/rows_file.h"
#include "cli/output/grid_export.h"
#include "cli/output/report.h"

namespace condop::cli {
namespace {

using estimator::Answer;
using estimator::JointModel;
using estimator::JointRows;

void WriteAtTarget(const Answer& answer, double x, bool bands, io::CsvWriter& line) {
  for (const double value : {answer.Pdf(x), answer.Mass(x), answer.Cdf(x)}) line.Number(value);
  if (!bands) return;
  for (const auto& [lower, upper] : {answer.PdfBand(x), answer.MassBand(x)}) {
    line.Number(lower);
    line.Number(upper);
  }
}

// With several targets, each has these columns, after its name.
std::vector<std::string> ColumnsOfTarget(const SummarySpec& spec, bool observed, bool z_score) {
  std::vector<std::string> names = spec.ColumnNames();
  if (observed) names.insert(names.end(), {"pdf", "mass", "cdf"});
  if (observed && spec.bands)
    names.insert(names.end(), {"pdf_lower", "pdf_upper", "mass_lower", "mass_upper"});
  if (z_score) names.emplace_back("z_score");
  return names;
}

std::vector<std::string> Lines(const JointModel& model, const SummarySpec& spec,
                               const JointRows& rows, bool z_score, const RowBlock& block) {
  std::vector<std::string> lines = block.cells;
  const estimator::Queries given = rows.given.Slice(block.first, lines.size());
  const std::optional<estimator::Queries> targets =
      rows.targets.transform([&](const auto& all) { return all.Slice(block.first, lines.size()); });
  for (int k = 0; k < model.size(); ++k) {
    model.Marginal(k).ForEachAnswer(
        given, spec.bands, [&](const Answer& answer, std::span<const std::size_t> alike) {
          io::CsvWriter shared;
          if (k == 0) shared.Text(StatusName(answer.status));
          Summary(answer, spec).Write(shared);
          for (const std::size_t i : alike) {
            io::CsvWriter cells = shared;
            if (targets) WriteAtTarget(answer, targets->Row(i)[k], spec.bands.has_value(), cells);
            if (z_score) cells.Number(answer.ZScore(targets->Row(i)[k]));
            lines[i] += ',' + cells.text();
          }
        });
  }
  if (targets && model.size() > 1) {
    for (const auto& [i, log] : std::views::enumerate(model.LogLikelihoods(given, *targets))) {
      io::CsvWriter cell;
      cell.Number(log);
      lines[i] += ',' + cell.text();
    }
  }
  for (std::string& line : lines) line += '\n';
  return lines;
}

}  // namespace

void RunPredict(const Arguments& arguments) {
  const SummarySpec spec(arguments, "");
  const GridExport grid(arguments);
  const JointModel model = OpenModel(arguments);
  grid.Accept(model);
  NoteTargets(model);
  const RowsFile file(arguments, model, /*keep_target=*/true);
  const JointRows& rows = file.rows();
  const bool several = model.size() > 1;
  const bool z_score = rows.targets && (several || !file.Has("z_score"));
  if (rows.targets && !z_score)
    Note("the rows have a column z_score of their own, so none is added");
  std::vector<std::string> added = {"status"};
  for (const std::string& target : model.TargetNames()) {
    for (const std::string& name : ColumnsOfTarget(spec, rows.targets.has_value(), z_score))
      added.push_back(several ? target + "_" + name : name);
  }
  if (several && rows.targets) added.emplace_back("log_likelihood");
  const std::string header = file.Header(added);

  if (grid.wanted()) {
    std::vector<Query> queries;
    for (std::size_t i = 0; i < rows.given.size(); ++i)
      queries.push_back(QueryAt(model.first().schema(), rows.given[i]));
    grid.Write(model.first(), spec, queries);
  }
  file.ForEachBlock([&](const RowBlock& block) {
    const std::vector<std::string> lines = Lines(model, spec, rows, z_score, block);
    // Only now, so that a refusal leaves no output.
    if (block.first == 0) Print(header);
    for (const std::string& line : lines) Print(line);
  });
}

}  // namespace condop::cli
