#include <algorithm>
#include <limits>

#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/input/model.h"
#include "cli/input/queries.h"
#include "cli/input/rows_file.h"
#include "cli/output/report.h"
#include "io/terminal/option_values.h"

namespace condop::cli {
namespace {

constexpr std::size_t kDrawsAtOnce = 1 << 20;

// Each line starts with its query's `cells`.
void PrintDraws(const estimator::JointModel& model, const estimator::Queries& queries,
                const std::vector<std::string>& cells, std::size_t count, Random& random) {
  const std::size_t width = model.factors().size();
  const std::size_t together = std::max<std::size_t>(1, kDrawsAtOnce / count);
  for (std::size_t first = 0; first < queries.size(); first += together) {
    const estimator::Queries some =
        queries.Slice(first, std::min(together, queries.size() - first));
    for (std::size_t done = 0; done < count; done += kDrawsAtOnce) {
      const std::size_t each = std::min(kDrawsAtOnce, count - done);
      const std::vector<double> draws = model.Sample(some, each, random);
      for (std::size_t i = 0; i < some.size(); ++i) {
        const std::string start =
            fmt::format("{},{},", cells[first + i], StatusName(model.first().StatusAt(some[i])));
        for (std::size_t k = 0; k < each; ++k) {
          io::CsvWriter writer;
          for (const double x : std::span(draws).subspan((i * each + k) * width, width))
            writer.Number(x);
          writer.EndRow();
          Print(start);
          Print(writer.text());
        }
      }
    }
  }
}

}  // namespace

void RunSample(const Arguments& arguments) {
  Require(arguments.at.empty() != arguments.rows.empty(), "sample takes either --at or --rows");
  const std::uint64_t count = io::WholeNumber("--count", arguments.count, 1, estimator::kMaxDraws);
  Random random{
      io::WholeNumber("--seed", arguments.seed, 0, std::numeric_limits<std::uint64_t>::max())};
  const estimator::JointModel model = OpenModel(arguments);
  const std::vector<Query> typed = TypedQueries(arguments, model.first());
  NoteTargets(model);
  std::vector<std::string> added = model.TargetNames();
  added.insert(added.begin(), "status");

  if (arguments.rows.empty()) {
    std::vector<std::string> names = model.first().schema().GivenNames();
    names.append_range(added);
    Print(io::CsvHeader(names));
    for (const auto& [point, shown] : typed) {
      io::CsvWriter cells;
      for (const io::Json& value : shown) WriteCell(cells, value);
      PrintDraws(model, {point.size(), point}, {cells.text()}, count, random);
    }
    return;
  }
  const RowsFile file(arguments, model, /*keep_target=*/false);
  Print(file.Header(added));
  file.ForEachBlock([&](const RowBlock& block) {
    PrintDraws(model, block.rows.given, block.cells, count, random);
  });
}

}  // namespace condop::cli
