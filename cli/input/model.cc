#include "cli/input/model.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "cli/output/report.h"
#include "estimator/description.h"
#include "io/file.h"
#include "io/terminal/option_values.h"
#include "table/names.h"

namespace condop::cli {
namespace {

using estimator::JointModel;
using estimator::JointOptions;
using estimator::TableModel;

JointModel Load(const Arguments& a) {
  JointModel model = [&] {
    try {
      return JointModel::Load(a.data);
    } catch (const std::invalid_argument& error) {
      if (TableModel::IsSaved(a.data)) throw;
      Refuse("{}. A table needs --target", error.what());
    }
  }();
  const table::Schema& schema = model.first().schema();
  const auto same = [](const std::string& typed, const std::vector<std::string>& names) {
    return typed.empty() || std::ranges::equal(io::Words(typed), names, table::SameName) ||
           (names.size() == 1 && table::SameName(typed, names[0]));
  };
  Require(same(a.target, model.TargetNames()) && same(a.given, schema.GivenNames()),
          "{} is a saved fit of {:?} given {:?}; leave out --target and --given",
          io::DisplayName(a.data), fmt::join(model.TargetNames(), ", "),
          fmt::join(schema.GivenNames(), ", "));
  for (const auto& [option, value] : {std::pair("--weights", a.weights),
                                      {"--exposure", a.exposure},
                                      {"--bounds", a.bounds.empty() ? "" : a.bounds[0]},
                                      {"--model", a.model},
                                      {"--target-type", a.target_type},
                                      {"--categorical", a.categorical},
                                      {"--effort", a.effort}}) {
    Require(value.empty(), "{} is a saved fit, so {} has no effect; pass it to condop fit",
            io::DisplayName(a.data), option);
  }
  return model;
}

// A column's own name may hold a comma, so a list is first tried as one name.
std::vector<std::vector<std::string>> Readings(const std::string& list) {
  if (list.empty()) return {{}};
  return {{list}, io::Words(list)};
}

// Each is LO,HI or NAME=LO,HI.
void SetBounds(const std::vector<std::string>& typed, std::vector<JointOptions::Target>& targets) {
  std::vector<std::string> names;
  for (const JointOptions::Target& target : targets) names.push_back(target.name);
  std::vector<bool> done(names.size());
  for (const std::string_view text : typed) {
    const std::size_t equals = text.rfind('=');
    const bool named = equals != std::string_view::npos;
    Require(named || names.size() == 1,
            "--bounds must name its target when there are several, as in {}={}", names[0], text);
    const auto k = named ? table::FindColumn(names, text.substr(0, equals)) : 0;
    Require(k.has_value(), "--bounds: {:?} is not a target", text.substr(0, equals));
    Require(!done[*k], "--bounds is given twice for {:?}", names[*k]);
    done[*k] = true;
    const auto [lower, upper] = io::Bounds("--bounds", text.substr(named ? equals + 1 : 0));
    targets[*k].bounds = {lower, upper};
  }
}

// Settles the names in `options` by the file's header.
table::Frame ReadTable(const Arguments& a, JointOptions& options) {
  std::vector<JointOptions> candidates;
  std::vector<std::vector<std::string>> columns;
  for (const std::vector<std::string>& targets : Readings(a.target)) {
    for (const std::vector<std::string>& givens : Readings(a.given)) {
      JointOptions& own = candidates.emplace_back(options);
      for (const std::string& name : targets) own.targets.push_back({name});
      own.shared.given = givens;
      columns.push_back(own.Columns());
    }
  }
  if (!a.given.empty()) estimator::CheckGivenCount(candidates.back().shared.given.size());
  const io::TableFile file(a.data, columns);
  options = candidates[std::ranges::find(columns, file.required()) - columns.begin()];
  SetBounds(a.bounds, options.targets);
  if (!a.given.empty()) return ReadFrame(file);
  NoteRowNames(file);
  // With room for the target, the weights and a few identifiers.
  return file.ReadAll(estimator::kMaxGivens + 10);
}

JointModel Fit(const Arguments& a) {
  JointOptions options{.shared = {.weights = a.weights,
                                  .spelling = SpellingOf(a),
                                  .exposure = a.exposure,
                                  .groups = a.groups}};
  estimator::FitOptions& shared = options.shared;
  if (!a.target_type.empty()) shared.target_type = estimator::TargetTypeNamed(a.target_type);
  if (!a.effort.empty()) shared.effort = estimator::EffortNamed(a.effort);
  if (!a.model.empty()) shared.model = estimator::Pretrained::Load(a.model);

  // Decoding the operator takes as long as reading a small table.
  table::Frame frame;
  const int grid_givens = a.given.empty() || a.given.contains(',') ? estimator::kMaxGridGivens : 1;
  ParallelFor(2, [&](std::int64_t job) {
    if (job == 0) frame = ReadTable(a, options);
    if (job == 1 && a.model.empty()) (void)estimator::Pretrained::Shipped(grid_givens);
  });
  if (!a.categorical.empty())
    shared.categorical = table::FindColumn(shared.given, a.categorical) ? std::vector{a.categorical}
                                                                        : io::Words(a.categorical);
  JointModel model = JointModel::Fit(std::move(frame), options);
  PrintNotes(model.notes());
  return model;
}

}  // namespace

JointModel OpenModel(const Arguments& arguments) {
  return arguments.target.empty() || TableModel::IsSaved(arguments.data) ? Load(arguments)
                                                                         : Fit(arguments);
}

void NoteTargets(const JointModel& model) {
  for (const TableModel& factor : model.factors()) Note(DescribeTarget(factor));
}

table::Spelling SpellingOf(const Arguments& arguments) {
  return {arguments.missing,
          WithContext("--decimal", [&] { return table::DecimalNamed(arguments.decimal); })};
}

void NoteRowNames(const io::TableFile& file) {
  if (file.row_names())
    Note(fmt::format(
        "the header of {} is one cell short, so each row's first cell is taken as its name",
        file.name()));
}

table::Frame ReadFrame(const io::TableFile& file, const std::vector<std::string>& optional) {
  NoteRowNames(file);
  return file.Read(optional);
}

}  // namespace condop::cli
