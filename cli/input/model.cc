#include "cli/input/model.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "cli/output/report.h"
#include "io/file.h"
#include "io/terminal/option_values.h"
#include "table/names.h"

namespace condop::cli {
namespace {

using estimator::TableModel;

void NoteRowNames(const io::TableFile& file) {
  if (file.row_names())
    Note(fmt::format(
        "the header of {} is one cell short, so each row's first cell is taken as its name",
        file.name()));
}

TableModel Load(const Arguments& a) {
  TableModel model = [&] {
    try {
      return TableModel::Load(a.data);
    } catch (const std::invalid_argument& error) {
      if (TableModel::IsSaved(a.data)) throw;
      Refuse("{}. A table needs --target", error.what());
    }
  }();
  const table::Schema& schema = model.schema();
  const auto same = [](const std::string& typed, const std::vector<std::string>& names) {
    return typed.empty() || std::ranges::equal(io::Words(typed), names, table::SameName) ||
           (names.size() == 1 && table::SameName(typed, names[0]));
  };
  Require(same(a.target, {schema.target.name}) && same(a.given, schema.GivenNames()),
          "{} is a saved fit of {:?} given {:?}; leave out --target and --given",
          io::DisplayName(a.data), schema.target.name, fmt::join(schema.GivenNames(), ", "));
  for (const auto& [option, value] : {std::pair("--weights", a.weights),
                                      {"--exposure", a.exposure},

                                      {"--bounds", a.bounds},
                                      {"--model", a.model},
                                      {"--target-type", a.target_type},
                                      {"--categorical", a.categorical},
                                      {"--effort", a.effort}}) {
    Require(value.empty(), "{} is a saved fit, so {} has no effect; pass it to condop fit",
            io::DisplayName(a.data), option);
  }
  return model;
}

TableModel Fit(const Arguments& a) {
  estimator::FitOptions options{.target = a.target,
                                .given = {a.given},
                                .weights = a.weights,
                                .spelling = SpellingOf(a),
                                .exposure = a.exposure,
                                .groups = a.groups};
  if (!a.target_type.empty()) options.target_type = estimator::TargetTypeNamed(a.target_type);
  if (!a.effort.empty()) options.effort = estimator::EffortNamed(a.effort);
  if (!a.bounds.empty())
    std::tie(options.bounds.lower, options.bounds.upper) = io::Bounds("--bounds", a.bounds);
  if (!a.model.empty()) options.model = estimator::Pretrained::Load(a.model);

  // A column's own name may hold a comma.
  const std::vector<std::string> as_one = options.Columns();
  options.given = a.given.empty() ? std::vector<std::string>() : io::Words(a.given);
  const auto read = [&] {
    if (a.given.empty()) {
      const io::TableFile file(a.data, {options.Columns()});
      NoteRowNames(file);
      // With room for the target, the weights and a few identifiers.
      return file.ReadAll(estimator::kMaxGivens + 10);
    }
    estimator::CheckGivenCount(options.given.size());
    const io::TableFile file(a.data, {as_one, options.Columns()});
    if (file.required() == as_one) options.given = {a.given};
    return ReadFrame(file);
  };
  // Decoding the operator takes as long as reading a small table.
  table::Frame frame;
  const int grid_givens = options.given.size() == 1 ? 1 : estimator::kMaxGridGivens;
  ParallelFor(2, [&](std::int64_t job) {
    if (job == 0) frame = read();
    if (job == 1 && !options.model) (void)estimator::Pretrained::Shipped(grid_givens);
  });
  if (!a.categorical.empty())
    options.categorical = table::FindColumn(options.given, a.categorical)
                              ? std::vector{a.categorical}
                              : io::Words(a.categorical);
  TableModel model = TableModel::Fit(std::move(frame), options);
  PrintNotes(model.notes());
  return model;
}

}  // namespace

TableModel OpenModel(const Arguments& arguments) {
  return arguments.target.empty() || TableModel::IsSaved(arguments.data) ? Load(arguments)
                                                                         : Fit(arguments);
}

table::Spelling SpellingOf(const Arguments& arguments) {
  return {arguments.missing,
          WithContext("--decimal", [&] { return table::DecimalNamed(arguments.decimal); })};
}

table::Frame ReadFrame(const io::TableFile& file, const std::vector<std::string>& optional) {
  NoteRowNames(file);
  return file.Read(optional);
}

}  // namespace condop::cli
