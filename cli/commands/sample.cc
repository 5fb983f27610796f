#include <algorithm>
#include <limits>

#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/input/model.h"
#include "cli/input/queries.h"
#include "cli/input/rows_file.h"
#include "cli/output/report.h"
#include "estimator/description.h"
#include "io/terminal/option_values.h"

namespace condop::cli {
namespace {

constexpr std::size_t kDrawsAtOnce = 1 << 20;

// Each line starts with its query's `cells`.
void PrintDraws(const estimator::TableModel& model, const estimator::Queries& queries,
                const std::vector<std::string>& cells, std::size_t count, Random& random) {
  const std::size_t together = std::max<std::size_t>(1, kDrawsAtOnce / count);
  for (std::size_t first = 0; first < queries.size(); first += together) {
    const estimator::Queries some =
        queries.Slice(first, std::min(together, queries.size() - first));
    for (std::size_t done = 0; done < count; done += kDrawsAtOnce) {
      const std::size_t each = std::min(kDrawsAtOnce, count - done);
      const std::vector<double> draws = model.Sample(some, each, random);
      for (std::size_t i = 0; i < some.size(); ++i) {
        const std::string start =
            fmt::format("{},{},", cells[first + i], StatusName(model.StatusAt(some[i])));
        for (std::size_t k = 0; k < each; ++k) {
          io::CsvWriter writer;
          writer.Number(draws[i * each + k]);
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
  const estimator::TableModel model = OpenModel(arguments);
  const table::Schema& schema = model.schema();
  const std::vector<Query> typed = TypedQueries(arguments, model);
  Note(DescribeTarget(model));

  if (arguments.rows.empty()) {
    std::vector<std::string> names = schema.GivenNames();
    names.insert(names.end(), {"status", schema.target.name});
    Print(io::CsvHeader(names));
    for (const auto& [point, shown] : typed) {
      io::CsvWriter cells;
      for (const io::Json& value : shown) WriteCell(cells, value);
      PrintDraws(model, {point.size(), point}, {cells.text()}, count, random);
    }
    return;
  }
  const RowsFile file(arguments, model, /*keep_target=*/false);
  Print(file.Header({"status", schema.target.name}));
  file.ForEachBlock([&](const RowBlock& block) {
    PrintDraws(model, file.rows().given.Slice(block.first, block.cells.size()), block.cells, count,
               random);
  });
}

}  // namespace condop::cli
