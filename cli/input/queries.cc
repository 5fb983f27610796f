#include "cli/input/queries.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/number.h"
#include "cli/output/report.h"
#include "densities/sample_statistics.h"
#include "io/terminal/option_values.h"

namespace condop::cli {
namespace {

// Takes "NAME=" off the text and returns that given. A name or a level may hold a "=" itself.
std::optional<std::size_t> TakeName(std::string_view& text, const Data& data) {
  for (std::size_t equals = text.find('='); equals != std::string_view::npos;
       equals = text.find('=', equals + 1)) {
    if (const auto axis = io::FindColumn(data.GivenNames(), text.substr(0, equals))) {
      text.remove_prefix(equals + 1);
      return axis;
    }
  }
  return std::nullopt;
}

Query Parse(const std::string& typed, const Data& data) {
  const std::vector<std::string> words =
      data.given.size() == 1 ? std::vector{typed} : io::Words(typed);
  const auto refuse = [&] {
    Refuse("--at takes a value for each given, as in {}=1,{}=2, not {:?}", data.given[0].name,
           data.given.back().name, typed);
  };
  if (words.size() != data.given.size()) refuse();
  Query query{{}, io::Json(words.size(), nullptr)};
  for (std::size_t k = 0; k < words.size(); ++k) {
    std::string_view text = words[k];
    const std::size_t axis = TakeName(text, data).value_or(k);
    if (!query.shown[axis].is_null()) refuse();
    text = Trim(text);
    const io::Column& column = data.given[axis];
    const double level = data.Level(axis, text);
    Require(level != kNewLevel || text.find('=') == std::string_view::npos,
            "--at: {:?} is not a given column", text.substr(0, text.rfind('=')));
    query.point[axis] = column.levels.empty() ? QueryNumber(text) : level;
    query.shown[axis] = data.Show(axis, query.point[axis]);
    if (column.levels.empty() || level != kNewLevel) continue;
    query.shown[axis] = text;
    Note(fmt::format("{} is never {:?}, so the answer there pools its levels", column.name, text));
  }
  return query;
}

std::vector<double> Typical(std::vector<double> values, bool category,
                            const std::vector<double>& shares, std::size_t most_levels) {
  std::vector<double> chosen;
  if (category) {
    std::map<double, std::int64_t> counts;
    for (const double value : values) ++counts[value];
    for (const auto& [value, count] : counts) chosen.push_back(value);
    std::ranges::stable_sort(chosen, std::greater(), [&](double value) { return counts[value]; });
    chosen.resize(std::min(chosen.size(), most_levels));
  } else {
    std::ranges::sort(values);
    for (const double share : shares) chosen.push_back(densities::SortedQuantile(values, share));
  }
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen;
}

}  // namespace

Query QueryAt(const Data& data, const estimator::Point& point) {
  Query query{point, io::Json::array()};
  for (std::size_t a = 0; a < data.given.size(); ++a) query.shown.push_back(data.Show(a, point[a]));
  return query;
}

std::vector<Query> TypedQueries(const Arguments& arguments, const Data& data) {
  std::vector<Query> queries(arguments.at.size());
  std::ranges::transform(arguments.at, queries.begin(),
                         [&](const std::string& text) { return Parse(text, data); });
  return queries;
}

int RunningAxis(const Data& data) {
  return data.given.size() == 2 && data.options.category[0] && !data.options.category[1] ? 1 : 0;
}

std::vector<Query> RepresentativeQueries(const Fit& fit) {
  const Data& data = fit.data;
  const auto typical = [&](int axis, const std::vector<double>& shares, std::size_t most_levels) {
    if (data.options.category[axis]) return Typical(data.given[axis].values, true, {}, most_levels);
    std::vector<double> values(shares.size());
    std::ranges::transform(shares, values.begin(),
                           [&](double share) { return fit.density.given(axis).Quantile(share); });
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
  };
  std::vector<Query> queries;
  if (data.given.size() == 1) {
    for (const double value : typical(0, {0.1, 0.3, 0.5, 0.7, 0.9}, 12))
      queries.push_back(QueryAt(data, {value}));
    return queries;
  }
  const int running = RunningAxis(data);
  estimator::Point point{};
  for (const double held : typical(1 - running, {0.25, 0.75}, 3)) {
    point[1 - running] = held;
    std::vector<double> near;
    for (std::size_t i = 0; i < data.target.values.size(); ++i) {
      if (fit.Near(i, 1 - running, held)) near.push_back(data.given[running].values[i]);
    }
    for (const double value :
         Typical(std::move(near), data.options.category[running], {0.2, 0.8}, 3)) {
      point[running] = value;
      queries.push_back(QueryAt(data, point));
    }
  }
  return queries;
}

}  // namespace condop::cli
