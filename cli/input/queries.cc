#include "cli/input/queries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/number.h"
#include "cli/output/report.h"
#include "estimator/description.h"
#include "io/terminal/option_values.h"
#include "table/names.h"

namespace condop::cli {
namespace {

// Takes "NAME=" off the text and returns that given. A name or a level may hold a "=" itself.
std::optional<std::size_t> TakeName(std::string_view& text, const std::vector<std::string>& names) {
  for (std::size_t equals = text.find('='); equals != std::string_view::npos;
       equals = text.find('=', equals + 1)) {
    if (const auto axis = table::FindColumn(names, text.substr(0, equals))) {
      text.remove_prefix(equals + 1);
      return axis;
    }
  }
  return std::nullopt;
}

// The text of each given, in the schema's order. Givens may be left out if the rest are named.
std::vector<std::string> Cells(const std::string& typed, const table::Schema& schema) {
  const std::vector<std::string> names = schema.GivenNames();
  const std::vector<std::string> words = names.size() == 1 ? std::vector{typed} : io::Words(typed);
  std::vector<std::string> cells(names.size());
  for (std::size_t k = 0; k < words.size(); ++k) {
    std::string_view text = words[k];
    const std::optional<std::size_t> named = TakeName(text, names);
    const std::size_t axis = std::min(named.value_or(k), names.size() - 1);
    Require((named || words.size() == names.size() || text.find('=') != std::string_view::npos) &&
                cells[axis].empty(),
            "--at takes one value for each given, or names them, as in {}=1,{}=2, not {:?}",
            names[0], names.back(), typed);
    cells[axis] = text = Trim(text);
    const table::Field& field = schema.given[axis];
    const auto same = [&](const std::string& level) { return table::SameName(level, text); };
    Require(text.find('=') == std::string_view::npos || std::ranges::any_of(field.levels, same),
            "--at: {:?} is not a given column", text.substr(0, text.rfind('=')));
    Require(field.kind != table::Kind::kNumber || text.find(',') == std::string_view::npos,
            "--at takes one number with a decimal point, not {:?}; repeat --at for more", text);
  }
  return cells;
}

Query Parse(const std::string& typed, const estimator::TableModel& model) {
  const table::Schema& schema = model.schema();
  const std::vector<std::string> cells = Cells(typed, schema);
  table::Frame frame{.origin = {"--at", table::Origin::Kind::kOption}};
  for (std::size_t a = 0; a < cells.size(); ++a)
    frame.columns.emplace_back(schema.given[a].name, std::span(&cells[a], 1));
  Query query = QueryAt(schema, model.Read(std::move(frame), {.decimal = '.'}).given[0]);
  Require(model.StatusAt(query.point) != estimator::Status::kMissing,
          "--at: {:?} is a missing value", typed);
  for (std::size_t a = 0; a < cells.size(); ++a) {
    if (std::isnan(query.point[a]))
      Note(fmt::format("--at {:?} has no {}, so that is taken as missing", typed,
                       schema.given[a].name));
    if (schema.given[a].kind != table::Kind::kCategory || query.point[a] != table::kNewLevel)
      continue;
    query.shown[a] = cells[a];
    Note(fmt::format("{} is never {:?}, so the answer there pools its levels", schema.given[a].name,
                     cells[a]));
  }
  return query;
}

}  // namespace

Query QueryAt(const table::Schema& schema, const estimator::Point& point) {
  Query query{point, io::Json::array()};
  for (std::size_t a = 0; a < point.size(); ++a)
    query.shown.push_back(estimator::Shown(schema.given[a], point[a]));
  return query;
}

std::vector<Query> TypedQueries(const Arguments& arguments, const estimator::TableModel& model) {
  std::vector<Query> queries(arguments.at.size());
  std::ranges::transform(arguments.at, queries.begin(),
                         [&](const std::string& text) { return Parse(text, model); });
  return queries;
}

}  // namespace condop::cli
