#include "cli/fit.h"

#include <fmt/ranges.h>

#include "base/error.h"
#include "cli/output/report.h"

namespace condop::cli {

Fit::Fit(Data rows, std::optional<double> band_probability)
    : data(std::move(rows)),
      density(WithContext(
          data.name,
          [&] { return estimator::ConditionalDensity(data.ToSamples(), data.options); })),
      band_probability_(band_probability.value_or(0)) {
  for (int a = 0; a < density.givens(); ++a) {
    if (!density.given(a).constant()) continue;
    Note(fmt::format(
        "{} is the same in every row, so {} {}", data.given[a].name,
        density.givens() == 1 ? "this is the unconditional distribution of" : "it says nothing of",
        data.target.name));
  }
  if (const std::int64_t remote = density.target_facts().remote_rows; remote > 0) {
    Note(fmt::format(
        "{} of the values of {} lie very far from the rest, and count only as lying in a tail",
        remote, data.target.name));
  }
  if (band_probability)
    WithContext("--bands", [&] { bands_.emplace(density, data.ToSamples(), data.options); });
}

std::string_view Fit::Status(const estimator::Point& given) const {
  if (Missing(given)) return "missing";
  return density.Extrapolates(given) ? "extrapolated" : "ok";
}

std::optional<estimator::Band> Fit::BandAt(const estimator::Point& given) const {
  return bands_ ? std::optional(bands_->At(given, band_probability_)) : std::nullopt;
}

std::string Fit::Reading() const {
  const estimator::TargetFacts& facts = density.target_facts();
  const std::size_t atoms = facts.point_masses.size();
  std::string text =
      fmt::format("{} is read as {}", data.target.name, facts.discrete ? "discrete" : "continuous");
  if (facts.discrete) {
    text += fmt::format(", with {} value{}", atoms, atoms > 1 ? "s" : "");
  } else if (atoms > 0) {
    text += fmt::format(", with {} at {}", atoms > 1 ? "point masses" : "a point mass",
                        fmt::join(facts.point_masses, ", "));
  }
  if (!data.weights.empty())
    text += fmt::format("; the effective sample size is {:.1f}", density.effective_rows());
  return text;
}

bool Fit::Near(std::size_t row, int axis, double value) const {
  const double radius = data.options.category[axis] ? 0 : density.given(axis).radius();
  const double own = data.given[axis].values[row];
  return own >= value - radius && own <= value + radius;
}

std::int64_t Fit::RowsNear(const estimator::Point& given) const {
  if (density.givens() == 1)
    return density.given().RowsWithin(given[0],
                                      data.options.category[0] ? 0 : density.given().radius());
  std::int64_t rows = 0;
  for (std::size_t i = 0; i < data.target.values.size(); ++i)
    rows += Near(i, 0, given[0]) && Near(i, 1, given[1]) ? 1 : 0;
  return rows;
}

}  // namespace condop::cli
