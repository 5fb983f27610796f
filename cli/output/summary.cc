#include "cli/output/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace condop::cli {
namespace {

double Spread(const operators::Univariate& distribution, double mode) {
  const std::vector<operators::Atom>& atoms = distribution.atoms();
  if (distribution.whole())
    return std::max(distribution.step(), distribution.Quantile(0.75) - distribution.Quantile(0.25));
  if (atoms.empty()) return 1 / distribution.Pdf(mode);
  if (distribution.nodes().empty())
    return (atoms.back().value - atoms.front().value) / static_cast<double>(atoms.size());
  return distribution.cumulative().back() / std::ranges::max(distribution.density());
}

}  // namespace

SummarySpec::SummarySpec(const Arguments& arguments, std::string_view default_regions)
    : quantiles(Probabilities("--quantiles", arguments.quantiles.value_or("0.05,0.5,0.95"))),
      regions(Probabilities("--hdr", arguments.hdr.value_or(std::string(default_regions)))),
      above(DistinctNumbers("--above", arguments.above)),
      shortfalls(Probabilities("--shortfall", arguments.shortfall)) {
  if (arguments.bands.empty()) return;
  const std::vector<double> levels = Probabilities("--bands", arguments.bands);
  Require(levels.size() == 1, "--bands takes one probability, such as 0.9");
  bands = levels[0];
}

std::vector<std::string> SummarySpec::ColumnNames() const {
  std::vector<std::string> names = {"mean", "mode"};
  for (const double level : quantiles) names.push_back(fmt::format("q{}", level));
  for (const double level : regions) names.push_back(fmt::format("hdr{}", level));
  for (const double value : above) names.push_back(fmt::format("above{}", value));
  for (const double level : shortfalls) names.push_back(fmt::format("shortfall{}", level));
  for (const double level : bands ? quantiles : std::vector<double>()) {
    names.insert(names.end(), {fmt::format("q{}_lower", level), fmt::format("q{}_upper", level)});
  }
  if (bands) names.insert(names.end(), {"mean_lower", "mean_upper"});
  return names;
}

Summary::Summary(const estimator::Answer& answer, const SummarySpec& spec)
    : mean(answer.Mean()),
      mode(answer.Mode()),
      spread(answer.distribution ? Spread(*answer.distribution, mode) : 0),
      whole(answer.distribution && answer.distribution->whole()) {
  for (const double level : spec.quantiles) {
    quantiles.push_back(answer.Quantile(level));
    if (spec.bands) quantile_bands.push_back(answer.QuantileBand(level));
  }
  for (const double level : spec.regions) regions.push_back(answer.HighestDensityRegion(level));
  for (const double value : spec.above) above.push_back(answer.Above(value));
  for (const double level : spec.shortfalls) shortfalls.push_back(answer.Shortfall(level));
  if (spec.bands) mean_band = answer.MeanBand();
}

void Summary::Write(io::CsvWriter& writer) const {
  writer.Number(mean);
  writer.Number(mode);
  for (const double quantile : quantiles) writer.Number(quantile);
  for (const auto& region : regions) {
    writer.Text(RegionText(region, [](double x) { return fmt::to_string(x); }));
  }
  for (const double probability : above) writer.Number(probability);
  for (const double shortfall : shortfalls) writer.Number(shortfall);
  for (const auto& [lower, upper] : quantile_bands) {
    writer.Number(lower);
    writer.Number(upper);
  }
  if (!mean_band) return;
  writer.Number(mean_band->lower);
  writer.Number(mean_band->upper);
}

}  // namespace condop::cli
