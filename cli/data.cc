#include "cli/data.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <map>

#include "base/error.h"
#include "cli/output/report.h"
#include "io/file.h"
#include "io/terminal/option_values.h"

namespace condop::cli {
namespace {

// The target, the givens, and then any weights.
std::vector<io::Column> ReadColumns(const Arguments& arguments) {
  const auto with = [&](std::vector<std::string> names) {
    names.insert(names.begin(), arguments.target);
    if (!arguments.weights.empty()) names.push_back(arguments.weights);
    return names;
  };
  const std::vector<std::string> given = io::Words(arguments.given);
  io::TableOptions options{.required = with(given), .missing = arguments.missing};
  // A column's own name may hold a comma.
  if (given != std::vector{arguments.given}) options.alternatives = {with({arguments.given})};
  for (const std::string& name : given) options.contents[name] = io::Content::kEither;
  options.contents[arguments.given] = io::Content::kEither;
  if (std::ssize(given) <= estimator::kMaxGivens)
    return io::Table(arguments.data, options).TakeColumns();
  try {
    options.required = with({arguments.given});
    return io::Table(arguments.data, options).TakeColumns();
  } catch (const std::invalid_argument&) {
    Refuse("--given names {} columns, and condop takes one or two", given.size());
  }
}

// A spreadsheet's row of totals would pass for one more observation.
void RefuseTotalRow(std::span<const io::Column> columns) {
  std::ptrdiff_t last = std::ssize(columns[0].values) - 1;
  while (last >= 0 && std::isnan(columns[0].values[last])) --last;
  for (const io::Column& column : columns) {
    // A row that is left out anyway does no harm.
    if (last < 0 || std::isnan(column.values[last])) return;
  }
  for (const io::Column& column : columns) {
    if (!column.levels.empty()) continue;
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

// Returns how many rows were incomplete.
std::size_t KeepUsable(std::vector<io::Column>& columns, bool weighted, std::string_view file) {
  WithContext(
      file, [&] { RefuseTotalRow(std::span(columns).first(columns.size() - (weighted ? 1 : 0))); });
  const std::size_t left_out = io::DropIncomplete(columns);
  if (left_out > 0) {
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), &io::Column::name);
    Note(fmt::format("left out {} of {} rows, where {} is missing", left_out,
                     left_out + columns[0].values.size(), fmt::join(names, " or ")));
  }
  if (weighted) {
    std::ranges::replace(columns.back().values, 0.0, NAN);
    io::DropIncomplete(columns);
  }
  return left_out;
}

// Dates, names and amounts with units would pass for a category, and say nothing.
void CheckCategory(const io::Column& column) {
  if (column.levels.empty()) return;
  std::vector<bool> seen(column.levels.size());
  for (const double value : column.values) seen[static_cast<std::size_t>(value)] = true;
  const std::ptrdiff_t levels = std::ranges::count(seen, true);
  Require(levels <= estimator::kMaxLevels && (2 * levels <= std::ssize(column.values) ||
                                              std::ssize(column.values) < estimator::kMinRows),
          "the column {:?} has {} different texts in {} rows, such as {:.60?}: too many for a "
          "category. Dates, units and currency signs are not read as numbers",
          column.name, levels, column.values.size(), column.levels[0]);
  constexpr std::size_t kListed = 8;
  Note(fmt::format(
      "{} is text, so it is read as a category with {} levels: {:.40?}{}", column.name,
      column.levels.size(),
      fmt::join(std::span(column.levels).first(std::min(column.levels.size(), kListed)), ", "),
      column.levels.size() > kListed ? ", ..." : ""));
  // They may be slips of the hand, or as different as the genotypes Aa and aa.
  std::map<std::string, std::string_view> alike;
  for (const std::string& level : column.levels) {
    const auto [other, first] = alike.emplace(
        boost::to_lower_copy(boost::trim_right_copy_if(level, boost::is_any_of(". "))), level);
    if (!first)
      Note(fmt::format(
          "{:?} and {:?} are kept apart as levels of {}; if they are one, spell them alike",
          other->second, level, column.name));
  }
}

}  // namespace

estimator::Samples Data::ToSamples() const {
  estimator::Samples samples{target.values, {}, weights};
  for (const io::Column& column : given) samples.given.push_back(column.values);
  return samples;
}

std::vector<std::string> Data::GivenNames() const {
  std::vector<std::string> names(given.size());
  std::ranges::transform(given, names.begin(), &io::Column::name);
  return names;
}

io::Json Data::Show(std::size_t axis, double value) const {
  if (given[axis].levels.empty() || std::isnan(value)) return value;
  return value == kNewLevel ? "(new)" : given[axis].levels[static_cast<std::size_t>(value)];
}

double Data::Level(std::size_t axis, std::string_view text) const {
  const std::vector<std::string>& levels = given[axis].levels;
  const auto alike = [&](const std::string& level) {
    return level.size() == text.size() && boost::iequals(level, text);
  };
  auto found = std::ranges::find(levels, text);
  if (found == levels.end() && std::ranges::count_if(levels, alike) == 1)
    found = std::ranges::find_if(levels, alike);
  return found == levels.end() ? kNewLevel : static_cast<double>(found - levels.begin());
}

io::Json Data::About() const {
  return {{"model_sha256", options.model ? options.model->Hash() : ""},
          {"target", target.name},
          {"given", given.size() == 1 ? io::Json(given[0].name) : io::Json(GivenNames())},
          {"rows", target.values.size()},
          {"rows_left_out", rows_left_out}};
}

io::TableOptions Data::GivenOptions(const Arguments& arguments) const {
  io::TableOptions table{.required = GivenNames(), .missing = arguments.missing};
  for (const io::Column& column : given) {
    if (!column.levels.empty()) table.contents[column.name] = io::Content::kText;
  }
  return table;
}

std::vector<double> Data::Renumber(std::size_t axis, const io::Column& column) const {
  std::vector<double> values = column.values;
  std::vector<double> ours(column.levels.size());
  std::ranges::transform(column.levels, ours.begin(),
                         [&](const std::string& text) { return Level(axis, text); });
  for (double& value : values) {
    if (!ours.empty() && !std::isnan(value)) value = ours[static_cast<std::size_t>(value)];
  }
  return values;
}

Data ReadData(const Arguments& arguments) {
  Data data{.name = io::DisplayName(arguments.data)};
  data.options.target_type = estimator::TargetTypeNamed(arguments.target_type);
  if (!arguments.bounds.empty()) {
    std::tie(data.options.bounds.lower, data.options.bounds.upper) =
        io::Bounds("--bounds", arguments.bounds);
  }
  if (!arguments.model.empty()) data.options.model = estimator::Pretrained::Load(arguments.model);

  std::vector<io::Column> columns = ReadColumns(arguments);
  data.rows_left_out = KeepUsable(columns, !arguments.weights.empty(), data.name);
  if (!arguments.weights.empty()) {
    data.weights = std::move(columns.back().values);
    columns.pop_back();
  }
  data.target = std::move(columns[0]);
  std::move(columns.begin() + 1, columns.end(), std::back_inserter(data.given));
  for (std::size_t a = 0; a < data.given.size(); ++a) {
    WithContext(data.name, [&] { CheckCategory(data.given[a]); });
    data.options.category[a] = !data.given[a].levels.empty();
  }
  if (!data.options.model)
    data.options.model = estimator::Pretrained::Shipped(static_cast<int>(data.given.size()));
  return data;
}

estimator::Samples ReadTestRows(const Arguments& arguments, const Data& data) {
  io::TableOptions options = data.GivenOptions(arguments);
  options.required.insert(options.required.begin(), arguments.target);
  if (!arguments.weights.empty()) options.optional = {arguments.weights};
  std::vector<io::Column> columns = io::Table(arguments.rows, options).TakeColumns();
  const bool weighted = columns.size() > options.required.size();
  KeepUsable(columns, weighted, io::DisplayName(arguments.rows));
  estimator::Samples samples{std::move(columns[0].values)};
  for (std::size_t a = 0; a < data.given.size(); ++a)
    samples.given.push_back(data.Renumber(a, columns[1 + a]));
  if (weighted) samples.weight = std::move(columns.back().values);
  return samples;
}

}  // namespace condop::cli
