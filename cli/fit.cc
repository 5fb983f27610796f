#include "cli/fit.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "cli/report.h"
#include "io/file.h"

namespace condop::cli {
namespace {

std::vector<io::Column> ReadColumns(const Arguments& arguments) {
  try {
    return io::Table(arguments.data, {.required = {arguments.target, arguments.given},
                                      .missing = arguments.missing})
        .TakeColumns();
  } catch (const std::invalid_argument& error) {
    if (arguments.given.find(',') == std::string::npos) throw;
    Refuse("{}\n--given takes one numeric column.", error.what());
  }
}

// Returns how many rows it removed.
std::size_t KeepComplete(std::vector<double>& target, std::vector<double>& given) {
  const std::size_t rows = target.size();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    if (std::isnan(target[i]) || std::isnan(given[i])) continue;
    target[kept] = target[i];
    given[kept++] = given[i];
  }
  target.resize(kept);
  given.resize(kept);
  return rows - kept;
}

// A spreadsheet's row of totals would pass for one more observation.
void RefuseTotalRow(const io::Column& target, const io::Column& given) {
  std::ptrdiff_t last = std::ssize(target.values) - 1;
  while (last >= 0 && std::isnan(target.values[last] + given.values[last])) --last;
  for (const io::Column* column : {&target, &given}) {
    double sum = 0;
    double largest = 0;
    for (std::ptrdiff_t i = 0; i < last; ++i) {
      if (std::isnan(column->values[i])) continue;
      sum += column->values[i];
      largest = std::max(largest, std::abs(column->values[i]));
    }
    if (std::abs(sum) > 3 * largest && std::abs(column->values[last] / sum - 1) < 1e-4) {
      Refuse("the last row looks like a total: its {}, {}, is the sum of the rows above; delete it",
             column->name, column->values[last]);
    }
  }
}

void NoteAssumptions(const Fit& fit) {
  if (fit.density.given().constant()) {
    Note(fmt::format("{} is the same in every row, so this is the unconditional distribution of {}",
                     fit.given.name, fit.target.name));
  }
  const estimator::TargetFacts& facts = fit.density.target_facts();
  if (facts.remote_rows > 0) {
    Note(fmt::format(
        "{} of the values of {} lie very far from the rest, and count only as lying in a tail",
        facts.remote_rows, fit.target.name));
  }
  if (facts.commonest_rows >= 10 && facts.commonest_rows * 7 > std::ssize(fit.target.values)) {
    Note(
        fmt::format("{} is exactly {} in {} rows; repeated values are read as rounded to about "
                    "{:.2g}, not as point masses",
                    fit.target.name, facts.commonest, facts.commonest_rows, facts.resolution));
  }
}

}  // namespace

std::string_view Fit::Status(double given_value) const {
  if (std::isnan(given_value)) return "missing";
  return density.given().Extrapolates(given_value) ? "extrapolated" : "ok";
}

Fit FitTable(const Arguments& arguments) {
  const estimator::Pretrained model = arguments.model.empty()
                                          ? estimator::Pretrained::Shipped()
                                          : estimator::Pretrained::Load(arguments.model);
  std::vector<io::Column> columns = ReadColumns(arguments);
  io::Column& target = columns[0];
  io::Column& given = columns[1];
  Naming(io::DisplayName(arguments.data), [&] { RefuseTotalRow(target, given); });
  const std::size_t left_out = KeepComplete(target.values, given.values);
  if (left_out > 0) {
    Note(fmt::format("left out {} of {} rows, where {} or {} is missing", left_out,
                     left_out + target.values.size(), target.name, given.name));
  }
  auto density = Naming(io::DisplayName(arguments.data), [&] {
    return estimator::ConditionalDensity(target.values, given.values, model);
  });
  Fit fit{model, std::move(target), std::move(given), left_out, std::move(density)};
  NoteAssumptions(fit);
  return fit;
}

}  // namespace condop::cli
