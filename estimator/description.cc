#include "estimator/description.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace condop::estimator {

io::Json Shown(const table::Field& field, double value) {
  return field.kind == table::Kind::kNumber && !std::isnan(value) ? io::Json(value)
                                                                  : io::Json(field.Show(value));
}

std::string DescribeTarget(const TableModel& model) {
  const TargetFacts& facts = model.density().target_facts();
  const std::size_t atoms = facts.point_masses.size();
  std::string text = fmt::format("{} is read as {}", model.schema().target.name,
                                 facts.whole      ? "whole numbers"
                                 : facts.discrete ? "discrete"
                                                  : "continuous");
  if (facts.whole) {
    text += ", each with a probability";
  } else if (facts.discrete) {
    text += fmt::format(", with {} value{}", atoms, atoms > 1 ? "s" : "");
  } else if (atoms > 0) {
    text += fmt::format(", with {} at {}", atoms > 1 ? "point masses" : "a point mass",
                        fmt::join(facts.point_masses, ", "));
  }
  if (model.density().exposure())
    text += fmt::format("; its mean is proportional to {}", model.schema().given.back().name);
  if (!model.schema().weights.empty())
    text += fmt::format("; the effective sample size is {:.1f}", model.density().effective_rows());
  return text;
}

std::vector<double> ListedValues(const TableModel& model) {
  constexpr int kFew = 32;
  const TargetFacts& facts = model.density().target_facts();
  std::vector<double> values = facts.point_masses;
  if (!facts.whole) return values;
  const std::vector<ColumnSummary::Knot>& knots = model.density().state().target.knots;
  const double least = knots.front().value;
  const double range = knots.back().value - least;
  for (int k = 0; range <= kFew && k <= range; ++k) values.push_back(least + k);
  if (least == 0) values.push_back(0);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

std::string ListGivens(const TableModel& model) {
  constexpr std::size_t kListed = 12;
  const std::vector<std::string> names = model.schema().GivenNames();
  const std::size_t listed = names.size() > kListed ? kListed : names.size() - 1;
  if (listed == 0) return names[0];
  return fmt::format(
      "{} and {}", fmt::join(std::span(names).first(listed), ", "),
      listed + 1 == names.size() ? names.back() : fmt::format("{} more", names.size() - listed));
}

io::Json About(const TableModel& model) {
  const std::vector<std::string> given = model.schema().GivenNames();
  const ConditionalDensity& density = model.density();
  io::Json about = {{"model_sha256", model.OperatorSha256()},
                    {"target", model.schema().target.name},
                    {"given", given.size() == 1 ? io::Json(given[0]) : io::Json(given)},
                    {"rows", density.state().target.rows()},
                    {"rows_left_out", model.facts().rows_left_out},
                    {"effective_rows", density.effective_rows()},
                    {"target_type", density.target_facts().Type()}};
  if (density.exposure()) about["exposure"] = given.back();
  return about;
}

}  // namespace condop::estimator
