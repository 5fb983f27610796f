#include "cli/output/corner_plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/output/report.h"
#include "densities/sample_statistics.h"
#include "io/plot/figure.h"

namespace condop::cli {
namespace {

using Style = plot::Series::Style;

constexpr int kDraws = 4000;
constexpr int kMostTargets = 6;
constexpr int kBins = 40;

// A few remote draws are left outside.
plot::Scale ScaleOf(const std::string& name, std::vector<double> draws) {
  std::ranges::sort(draws);
  const double lower = densities::SortedQuantile(draws, 0.002);
  const double upper = densities::SortedQuantile(draws, 0.998);
  const bool whole = std::ranges::all_of(draws, [](double x) { return x == std::round(x); });
  const double margin = upper > lower ? std::max((upper - lower) / 20, whole ? 0.6 : 0)
                                      : std::max(1.0, std::abs(lower));
  return {.label = name, .lower = lower - margin, .upper = upper + margin, .whole = whole};
}

plot::Panel Histogram(const plot::Scale& scale, const std::vector<double>& draws) {
  // No bar reaches into the margins, where it would suggest values beyond a bound.
  auto [lower, upper] = std::ranges::minmax(draws);
  lower = std::max(lower, scale.lower);
  upper = std::min(upper, scale.upper);
  double width = (upper > lower ? upper - lower : scale.upper - scale.lower) / kBins;
  if (scale.whole) {
    lower = std::ceil(lower) - 0.5;
    width = std::ceil(width);
  }
  const int bins = std::clamp(static_cast<int>(std::ceil((upper - lower) / width)), 1, kBins + 1);
  std::vector<double> shares(bins);
  for (const double x : draws) {
    if (x >= lower && x <= upper)
      shares[std::min(bins - 1, static_cast<int>((x - lower) / width))] += 1.0 / kDraws;
  }
  std::vector<plot::Point> steps = {{lower, 0}};
  for (int bin = 0; bin < bins; ++bin) {
    for (const double edge : {bin, bin + 1}) steps.push_back({lower + edge * width, shares[bin]});
  }
  steps.push_back({steps.back().x, 0});
  return {"",
          scale,
          {"share of the draws", 0, 1.06 * std::ranges::max(shares)},
          {},
          {{Style::kArea, steps, plot::Palette(0, 0.2)}, {Style::kLine, steps, plot::Palette(0)}}};
}

}  // namespace

void WriteCornerPlot(const std::filesystem::path& path, const estimator::JointModel& model,
                     const estimator::Point& given) {
  const int shown = std::min(model.size(), kMostTargets);
  if (shown < model.size()) Note(fmt::format("the figure shows the first {} targets", shown));
  Random random{0};
  const std::vector<double> all = model.Sample({given.size(), given}, kDraws, random);
  std::vector<std::vector<double>> draws(shown);
  std::vector<plot::Scale> scales;
  std::vector<std::vector<plot::Panel>> rows(shown);
  for (int k = 0; k < shown; ++k) {
    for (std::size_t i = k; i < all.size(); i += model.size()) draws[k].push_back(all[i]);
    scales.push_back(ScaleOf(model.TargetNames()[k], draws[k]));
    for (int j = 0; j < k; ++j) {
      plot::Series dots{Style::kDots, {}, plot::Palette(0, 0.3), 1};
      for (int i = 0; i < kDraws; ++i) dots.points.push_back({draws[j][i], draws[k][i]});
      rows[k].push_back({"", scales[j], scales[k], {}, {std::move(dots)}});
    }
    rows[k].push_back(Histogram(scales[k], draws[k]));
  }
  plot::WriteGrid(path, rows);
}

}  // namespace condop::cli
