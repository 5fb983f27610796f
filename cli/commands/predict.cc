#include <ranges>
#include <utility>

#include "cli/commands/commands.h"
#include "cli/input/model.h"
#include "cli/input/rows_file.h"
#include "cli/output/grid_export.h"
#include "cli/output/report.h"

namespace condop::cli {
namespace {

using estimator::Answer;
using estimator::JointModel;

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

std::vector<std::string> Lines(const JointModel& model, const SummarySpec& spec, bool z_score,
                               const RowBlock& block) {
  std::vector<std::string> lines = block.cells;
  const estimator::Queries& given = block.rows.given;
  const std::optional<estimator::Queries>& targets = block.rows.targets;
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
  const bool several = model.size() > 1;
  const bool z_score = file.has_targets() && (several || !file.Has("z_score"));
  if (file.has_targets() && !z_score)
    Note("the rows have a column z_score of their own, so none is added");
  std::vector<std::string> added = {"status"};
  for (const std::string& target : model.TargetNames()) {
    for (const std::string& name : ColumnsOfTarget(spec, file.has_targets(), z_score))
      added.push_back(several ? target + "_" + name : name);
  }
  if (several && file.has_targets()) added.emplace_back("log_likelihood");
  std::string header = file.Header(added);

  if (grid.wanted()) {
    std::vector<Query> queries;
    file.ForEachBlock([&](const RowBlock& block) {
      for (std::size_t i = 0; i < block.cells.size(); ++i)
        queries.push_back(QueryAt(model.first().schema(), block.rows.given[i]));
    });
    grid.Write(model.first(), spec, queries);
  }
  file.ForEachBlock([&](const RowBlock& block) {
    const std::vector<std::string> lines = Lines(model, spec, z_score, block);
    // Only now, so that a refusal leaves no output.
    Print(std::exchange(header, {}));
    for (const std::string& line : lines) Print(line);
  });
}

}  // namespace condop::cli
