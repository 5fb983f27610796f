#include "cli/summary.h"

#include <fmt/format.h>

namespace condop::cli {

Levels::Levels(const Arguments& arguments, std::string_view default_regions)
    : quantiles(Probabilities("--quantiles", arguments.quantiles.value_or("0.05,0.5,0.95"))),
      regions(Probabilities("--hdr", arguments.hdr.value_or(std::string(default_regions)))) {}

std::vector<std::string> Levels::ColumnNames() const {
  std::vector<std::string> names = {"mean", "mode"};
  for (const double level : quantiles) names.push_back(fmt::format("q{}", level));
  for (const double level : regions) names.push_back(fmt::format("hdr{}", level));
  return names;
}

Summary::Summary(const operators::Univariate& distribution, const Levels& levels)
    : mean(distribution.Mean()),
      mode(distribution.Mode()),
      spread(distribution.Mass(mode) > 0 ? 0 : 1 / distribution.Pdf(mode)) {
  for (const double level : levels.quantiles) quantiles.push_back(distribution.Quantile(level));
  for (const double level : levels.regions)
    regions.push_back(distribution.HighestDensityRegion(level));
}

void Summary::Write(io::CsvWriter& writer) const {
  writer.Number(mean);
  writer.Number(mode);
  for (const double quantile : quantiles) writer.Number(quantile);
  for (const auto& region : regions) {
    writer.Text(RegionText(region, [](double x) { return fmt::to_string(x); }));
  }
}

}  // namespace condop::cli
