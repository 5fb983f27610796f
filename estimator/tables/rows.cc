#include "estimator/tables/rows.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <map>

#include "base/error.h"
#include "estimator/columns/categories.h"
#include "estimator/conditional_density.h"
#include "table/level_encoder.h"
#include "table/names.h"

namespace condop::estimator {
namespace {

using table::Column;
using table::Kind;

// A spreadsheet's row of totals would pass for one more observation.
void RefuseTotalRow(std::span<const Column> columns, const Column& target) {
  std::ptrdiff_t last = std::ssize(target.values) - 1;
  while (last >= 0 && std::isnan(target.values[last])) --last;
  bool used = false;
  for (const Column& column : columns) {
    // A row that is left out anyway does no harm.
    if (last < 0) return;
    used = used || (&column != &target && !std::isnan(column.values[last]));
  }
  if (!used) return;
  for (const Column& column : columns) {
    if (column.kind != Kind::kNumber) continue;
    double sum = 0;
    double largest = 0;
    for (std::ptrdiff_t i = 0; i < last; ++i) {
      if (std::isnan(column.values[i])) continue;
      sum += column.values[i];
      largest = std::max(largest, std::abs(column.values[i]));
    }
    if (std::abs(sum) > 3 * largest && std::abs(column.values[last] / sum - 1) < 1e-4) {
      Refuse("the last row looks like a total: its {}, {}, is the sum of the rows above; delete it",
             column.name, column.values[last]);
    }
  }
}

bool Missing(double value) { return std::isnan(value); }

// The columns are the givens, the target and any weights. A row needs the last two, and one given.
// It also needs any exposure, and the `later` targets among the givens. Returns how many rows
// lacked that. `beside` loses the same rows.
std::int64_t KeepUsable(std::vector<Column>& columns, std::size_t givens, bool exposure,
                        std::size_t later, std::vector<Column>& beside, table::Notes& notes) {
  const auto given = std::span(columns).first(givens - later);
  RefuseTotalRow(std::span(columns).first(givens + 1), columns[givens]);
  const std::size_t rows = columns[0].values.size();
  std::vector<bool> keep(rows, true);
  std::vector<std::string> causes;
  const auto drop = [&](std::string cause, const auto& lacks) {
    bool any = false;
    for (std::size_t i = 0; i < rows; ++i) {
      if (!lacks(i)) continue;
      keep[i] = false;
      any = true;
    }
    if (any) causes.push_back(std::move(cause));
  };
  for (const Column& column : std::span(columns).subspan(exposure ? givens - 1 : given.size()))
    drop(column.name, [&](std::size_t i) { return Missing(column.values[i]); });
  drop(given.size() == 1 ? given[0].name : "every given", [&](std::size_t i) {
    return !exposure && std::ranges::all_of(
                            given, [&](const Column& column) { return Missing(column.values[i]); });
  });
  const std::int64_t left_out = std::ranges::count(keep, false);
  if (left_out > 0) {
    notes.push_back({fmt::format("left out {} of {} rows, where {} is missing", left_out, rows,
                                 fmt::join(causes, " or ")),
                     /*warning=*/true});
    table::KeepRows(columns, keep);
    table::KeepRows(beside, keep);
  }
  if (columns.size() > givens + 1) {
    const std::vector<double>& weights = columns.back().values;
    CheckWeights(weights);
    keep.resize(weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) keep[i] = weights[i] > 0;
    table::KeepRows(columns, keep);
    table::KeepRows(beside, keep);
  }
  if (exposure) WithContext(given.back().name, [&] { CheckExposures(given.back().values); });
  return left_out;
}

Samples ToSamples(std::vector<Column>& columns, std::size_t givens) {
  Samples samples{std::move(columns[givens].values)};
  for (std::size_t a = 0; a < givens; ++a) samples.given.push_back(std::move(columns[a].values));
  if (columns.size() > givens + 1) samples.weight = std::move(columns.back().values);
  return samples;
}

// Names, and amounts with units, would pass for a category and say nothing.
void CheckCategory(const Column& column, bool declared, const table::Origin& origin,
                   table::Notes& notes) {
  const std::int64_t levels = std::ssize(column.levels);
  const std::int64_t rows = std::ssize(column.values);
  if (levels == 0) return;
  Require(levels <= kMaxLevels && (declared || 2 * levels <= rows || rows < kMinRows),
          "the column {:?} has {} different texts in {} rows, such as {:.60?}: too many for a "
          "category. Units are not read as numbers, and dates are read in the form 2021-07-20",
          column.name, levels, rows, column.levels[0]);
  constexpr std::int64_t kListed = 8;
  notes.push_back(
      {fmt::format("{} is read as a category with {} levels: {:.40?}{}", column.name, levels,
                   fmt::join(std::span(column.levels).first(std::min(levels, kListed)), ", "),
                   levels > kListed ? ", ..." : "")});
  // They may be slips of the hand, or as different as the genotypes Aa and aa.
  std::map<std::string, std::string_view> alike;
  for (const std::string& level : column.levels) {
    const auto [other, first] = alike.emplace(
        table::Meaning(boost::trim_right_copy_if(level, boost::is_any_of(". "))), level);
    if (!first) {
      notes.push_back(
          {fmt::format(
               "{:?} and {:?} are kept apart as levels of {}; if they are one, spell them alike",
               other->second, level, column.name),
           /*warning=*/true});
    }
    if (table::ParseCell(level).form == table::Cell::Form::kMissingWord) {
      notes.push_back(
          {fmt::format("{:?} is a level of {}; if it marks a missing value, pass it to {}", level,
                       column.name, origin.Option("missing"))});
    }
  }
}

// From a copy, since the column may be a given too.
std::vector<Column> ReadGroups(const table::Frame& frame, const FitOptions& options) {
  if (options.groups.empty()) return {};
  const table::RawColumn& raw = frame.columns[table::RequireColumn(frame.Names(), options.groups)];
  // Names such as 12 and 12b are levels, however many are numbers.
  const bool texts = !raw.tags.empty() && raw.specimens.empty();
  const table::Request request{raw.name, texts ? table::Content::kText : table::Content::kEither};
  table::Notes unused;
  return TakeColumns({{raw}, frame.origin}, std::span(&request, 1), options.spelling, unused);
}

}  // namespace

TrainingTable ReadTrainingTable(table::Frame frame, const FitOptions& options, table::Notes& notes,
                                std::size_t later) {
  const std::size_t givens = options.given.size();
  std::vector<table::Request> requests;
  for (const std::string& name : options.given) requests.push_back({name, table::Content::kEither});
  const bool exposure = !options.exposure.empty();
  for (table::Request& request : std::span(requests).last(exposure ? 1 : later))
    request.content = table::Content::kNumbers;
  for (const std::string& name : options.categorical) {
    const std::optional<std::size_t> a = table::FindColumn(options.given, name);
    Require(a && *a < givens - later, "{}: {:?} is not a given column",
            frame.origin.Option("categorical"), name);
    Require(!exposure || *a + 1 < givens, "the exposure {:?} cannot be a category", name);
    requests[*a].content = table::Content::kText;
  }
  requests.push_back({options.target});
  if (!options.weights.empty()) requests.push_back({options.weights});

  const table::Origin origin = frame.origin;
  std::vector<bool> declared;
  for (const table::RawColumn& column : frame.columns) declared.push_back(column.category);
  std::vector<Column> groups = ReadGroups(frame, options);
  std::vector<Column> columns = TakeColumns(std::move(frame), requests, options.spelling, notes);
  for (const Column& column : groups) {
    Require(column.values.size() == columns[0].values.size(), "{:?} has {} values, but {:?} has {}",
            columns[0].name, columns[0].values.size(), column.name, column.values.size());
  }
  TrainingTable result{
      .schema = {.target = columns[givens].field(), .spelling = options.spelling},
      .rows_left_out = KeepUsable(columns, givens, exposure, later, groups, notes)};
  if (!groups.empty()) result.groups = std::move(groups[0].values);
  for (std::size_t a = 0; a < givens; ++a) {
    Column& column = columns[a];
    Require(column.values.empty() || !std::ranges::all_of(column.values, Missing),
            "the column {:?} is missing in every row", column.name);
    DropUnusedLevels(column);
    CheckCategory(column, declared[column.index] || requests[a].content == table::Content::kText,
                  origin, notes);
    if (column.kind == Kind::kTime)
      notes.push_back(
          {fmt::format("{} is read as dates and times, and shown in UTC", column.name)});
    result.schema.given.push_back(column.field());
  }
  if (!options.weights.empty()) result.schema.weights = columns.back().name;
  result.rows = ToSamples(columns, givens);
  return result;
}

Samples ReadTestRows(table::Frame frame, const table::Schema& schema, bool exposure,
                     const std::string& weights, table::Notes& notes, std::size_t later) {
  std::vector<std::string> numbers = {schema.target.name};
  if (!weights.empty() && table::FindColumn(frame.Names(), weights)) numbers.push_back(weights);
  std::vector<Column> columns = schema.Read(std::move(frame), numbers, {}, notes);
  std::vector<Column> none;
  KeepUsable(columns, schema.given.size(), exposure, later, none, notes);
  Require(!columns[0].values.empty(), "there is no complete row to score");
  return ToSamples(columns, schema.given.size());
}

}  // namespace condop::estimator
