#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/random.h"
#include "cli/commands/commands.h"
#include "cli/fit.h"
#include "cli/input/new_rows.h"
#include "cli/input/queries.h"
#include "cli/output/report.h"
#include "io/terminal/option_values.h"

namespace condop::cli {

void RunSample(const Arguments& arguments) {
  Require(arguments.at.empty() != arguments.rows.empty(), "sample takes either --at or --rows");
  const std::uint64_t count = io::WholeNumber("--count", arguments.count, 1, 1'000'000'000);
  Random random{
      io::WholeNumber("--seed", arguments.seed, 0, std::numeric_limits<std::uint64_t>::max())};
  const Fit fit(ReadData(arguments));
  const std::vector<Query> queries = TypedQueries(arguments, fit.data);
  Note(fit.Reading());

  const auto draw = [&](const std::string& cells, const estimator::Point& given) {
    const auto distribution = Missing(given) ? std::nullopt : std::optional(fit.density.At(given));
    const std::string start = fmt::format("{},{},", cells, fit.Status(given));
    for (std::uint64_t k = 0; k < count; ++k) {
      io::CsvWriter writer;
      writer.Number(distribution ? distribution->Quantile(random.Uniform()) : NAN);
      writer.EndRow();
      Print(start);
      Print(writer.text());
    }
  };
  if (arguments.rows.empty()) {
    std::vector<std::string> names = fit.data.GivenNames();
    names.insert(names.end(), {"status", fit.data.target.name});
    Print(io::CsvHeader(names));
    for (const auto& [point, shown] : queries) {
      io::CsvWriter cells;
      for (const io::Json& value : shown) WriteCell(cells, value);
      draw(cells.text(), point);
    }
    return;
  }
  const NewRows rows(arguments, fit.data, /*keep_target=*/false);
  Print(rows.Header({"status", fit.data.target.name}));
  rows.ForEachBlock([&](const RowBlock& block) {
    for (std::size_t i = 0; i < block.cells.size(); ++i)
      draw(block.cells[i], rows.given()[block.first + i]);
  });
}

}  // namespace condop::cli
