#include "table/schema.h"

#include <algorithm>
#include <cmath>

#include "table/level_encoder.h"

namespace condop::table {

std::vector<std::string> Schema::GivenNames() const {
  std::vector<std::string> names(given.size());
  std::ranges::transform(given, names.begin(), &Field::name);
  return names;
}

std::vector<Column> Schema::Read(Frame frame, const std::vector<std::string>& numbers,
                                 const Spelling& more, Notes& notes) const {
  std::vector<Request> requests;
  for (const Field& field : given) {
    requests.push_back({field.name,
                        field.kind == Kind::kCategory ? Content::kText
                        : field.kind == Kind::kTime   ? Content::kTimes
                                                      : Content::kNumbers,
                        field.decimal});
  }
  for (const std::string& name : numbers)
    requests.push_back({name, Content::kNumbers, name == target.name ? target.decimal : '\0'});
  Spelling both{spelling.missing, more.decimal != 0 ? more.decimal : spelling.decimal};
  both.missing.insert(both.missing.end(), more.missing.begin(), more.missing.end());
  std::vector<Column> columns = TakeColumns(std::move(frame), requests, both, notes);
  for (std::size_t a = 0; a < given.size(); ++a) {
    if (given[a].kind != Kind::kCategory) continue;
    LevelEncoder encoder(given[a].levels);
    std::vector<double> codes;
    for (const std::string& level : columns[a].levels) codes.push_back(encoder.Encode(level));
    for (double& value : columns[a].values) {
      if (!std::isnan(value)) value = codes[static_cast<std::size_t>(value)];
    }
    columns[a].levels = given[a].levels;
  }
  return columns;
}

}  // namespace condop::table
