#include "cli/picture.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "densities/sample_statistics.h"

namespace condop::cli {
namespace {

using Style = plot::Series::Style;

constexpr int kColumns = 465;
constexpr int kRows = 360;
constexpr std::size_t kMostSamples = 3000;
constexpr plot::Colour kInk{0x1A1A1A};

double Position(const plot::Scale& scale, double cell, int cells) {
  return std::lerp(scale.lower, scale.upper, cell / cells);
}

// Averages over the cells, so that a peak narrower than one of them still shows.
std::vector<double> CellDensities(const operators::Univariate& distribution,
                                  const plot::Scale& scale) {
  std::vector<double> densities(kRows);
  double below = distribution.Cdf(scale.lower);
  for (int i = 0; i < kRows; ++i) {
    const double next = distribution.Cdf(Position(scale, i + 1, kRows));
    densities[i] = (next - below) * kRows / (scale.upper - scale.lower);
    below = next;
  }
  return densities;
}

plot::Series Samples(const Picture& picture) {
  const std::size_t rows = picture.sample_targets.size();
  const std::size_t taken = std::min(rows, kMostSamples);
  plot::Series dots{.style = Style::kDots,
                    .colour = {kInk.rgb, taken > 1000 ? 0.35 : 0.55},
                    .size = taken > 1000 ? 0.8 : 1.2};
  for (std::size_t k = 0; k < taken; ++k) {
    const plot::Point point{picture.sample_givens[k * rows / taken],
                            picture.sample_targets[k * rows / taken]};
    if (std::abs(picture.given.Share(point.x) - 0.5) <= 0.5 &&
        std::abs(picture.target.Share(point.y) - 0.5) <= 0.5) {
      dots.points.push_back(point);
    }
  }
  const std::size_t shown = dots.points.size();
  if (rows > 0)
    dots.label =
        shown == rows ? fmt::format("{} rows", rows) : fmt::format("{} of {} rows", shown, rows);
  return dots;
}

std::vector<plot::Series> QuantileCurves(const std::vector<double>& levels) {
  std::vector<plot::Series> curves;
  std::vector<std::string> outer;
  for (const double level : levels) {
    curves.push_back(level == 0.5 ? plot::Series{Style::kLine, {}, kInk, 1.4, "median"}
                                  : plot::Series{Style::kDashed, {}, kInk, 1});
    if (level != 0.5) outer.push_back(fmt::format("{:g}%", 100 * level));
  }
  if (!outer.empty()) {
    std::ranges::find(curves, Style::kDashed, &plot::Series::style)->label =
        fmt::format("{} quantile{}", fmt::join(outer, ", "), outer.size() > 1 ? "s" : "");
  }
  return curves;
}

plot::Panel DensityPanel(const Picture& picture) {
  plot::Heatmap heatmap{kColumns, kRows, {}, {"conditional density"}};
  std::vector<plot::Series> curves = QuantileCurves(picture.quantiles);
  std::vector<double> peaks;
  for (int j = 0; j < kColumns; ++j) {
    const double given = Position(picture.given, j + 0.5, kColumns);
    const auto distribution = picture.conditional(given);
    const std::vector<double> column = distribution ? CellDensities(*distribution, picture.target)
                                                    : std::vector<double>(kRows, NAN);
    heatmap.values.insert(heatmap.values.end(), column.begin(), column.end());
    if (const double peak = std::ranges::max(column); peak > 0) peaks.push_back(peak);
    for (std::size_t q = 0; q < curves.size(); ++q) {
      curves[q].points.push_back(
          {given, distribution ? distribution->Quantile(picture.quantiles[q]) : NAN});
    }
  }
  // A few sharp columns may saturate, so that the others keep their contrast.
  std::ranges::sort(peaks);
  if (!peaks.empty())
    heatmap.scale.upper = std::min(peaks.back(), 2 * densities::SortedQuantile(peaks, 0.75));

  plot::Panel panel{fmt::format("p({} | {})", picture.target.label, picture.given.label),
                    picture.given,
                    picture.target,
                    std::move(heatmap),
                    {Samples(picture)}};
  for (std::size_t s = 0; s < picture.slices.size(); ++s) {
    const double given = picture.slices[s].given;
    panel.series.push_back({Style::kLine,
                            {{given, picture.target.lower}, {given, picture.target.upper}},
                            plot::Palette(s, 0.9),
                            1});
  }
  panel.series.insert(panel.series.end(), curves.begin(), curves.end());
  return panel;
}

plot::Panel SlicePanel(const Picture& picture) {
  plot::Panel panel{
      "Slices at values of " + picture.given.label, picture.target, {"conditional density", 0, 0}};
  const double span = picture.given.upper - picture.given.lower;
  std::vector<plot::Series> lines;
  for (std::size_t s = 0; s < picture.slices.size(); ++s) {
    const auto& [given, distribution, extrapolated] = picture.slices[s];
    const int digits =
        5 + static_cast<int>(std::clamp(std::log10(std::abs(given) / span), 0.0, 12.0));
    plot::Series line{
        extrapolated ? Style::kDashed : Style::kLine,
        {},
        plot::Palette(s),
        1.4,
        fmt::format("{:.{}g}{}", given, digits, extrapolated ? " (extrapolated)" : "")};
    const std::vector<double> densities = CellDensities(distribution, picture.target);
    for (int i = 0; i < kRows; ++i)
      line.points.push_back({Position(picture.target, i + 0.5, kRows), densities[i]});
    panel.y.upper = std::max(panel.y.upper, 1.06 * std::ranges::max(densities));
    panel.series.push_back({Style::kArea, line.points, plot::Palette(s, 0.08)});
    lines.push_back(std::move(line));
  }
  if (panel.y.upper == 0) panel.y.upper = 1;
  panel.series.insert(panel.series.end(), lines.begin(), lines.end());
  return panel;
}

}  // namespace

plot::Scale ScaleOf(std::string label, std::vector<double> values) {
  const auto quantile = [&](double level) {
    const double inner = std::clamp(level * static_cast<double>(values.size() - 1), 1.0,
                                    static_cast<double>(values.size() - 2));
    const auto at = values.begin() + std::lround(inner);
    std::ranges::nth_element(values, at);
    return *at;
  };
  const double low = quantile(0.01);
  const double high = quantile(0.99);
  if (high > low) {
    std::erase_if(values,
                  [&](double v) { return std::max(low - v, v - high) > (high - low) * 0.75; });
  }
  const auto [lower, upper] = std::ranges::minmax(values);
  const double size = std::max(std::abs(lower), std::abs(upper));
  const double margin = upper - lower > 1e-13 * size ? 0.04 * (upper - lower)
                        : size > 0                   ? size / 10
                                                     : 1;
  return {std::move(label), lower - margin, upper + margin};
}

std::vector<plot::Panel> Panels(const Picture& picture) {
  if (picture.slices.empty()) return {DensityPanel(picture)};
  return {DensityPanel(picture), SlicePanel(picture)};
}

}  // namespace condop::cli
