#include "cli/output/picture.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace condop::cli {
namespace {

using Style = plot::Series::Style;

using estimator::DensityMap;

constexpr int kRows = DensityMap::kRows;
constexpr plot::Colour kInk{0x1A1A1A};

plot::Series Dots(const DensityMap& map) {
  const auto shown = std::ssize(map.dots);
  plot::Series dots{
      Style::kDots, map.dots, {kInk.rgb, shown > 1000 ? 0.35 : 0.55}, shown > 1000 ? 0.8 : 1.2};
  if (map.rows > 0)
    dots.label = shown == map.rows ? fmt::format("{} rows", shown)
                                   : fmt::format("{} of {} rows", shown, map.rows);
  return dots;
}

std::vector<plot::Series> QuantileCurves(const std::vector<double>& levels) {
  std::vector<plot::Series> curves;
  std::vector<std::string> outer;
  for (const double level : levels) {
    curves.push_back(level == 0.5 ? plot::Series{Style::kLine, {}, kInk, 1.4, "median"}
                                  : plot::Series{Style::kDashed, {}, kInk, 1});
    curves.back().tag = fmt::format("{:g}%", 100 * level);
    if (level != 0.5) outer.push_back(curves.back().tag);
  }
  if (!outer.empty()) {
    std::ranges::find(curves, Style::kDashed, &plot::Series::style)->label =
        fmt::format("{} quantile{}", fmt::join(outer, ", "), outer.size() > 1 ? "s" : "");
  }
  return curves;
}

plot::Panel DensityPanel(const Picture& picture, std::size_t index) {
  const DensityMap& map = picture.maps[index];
  plot::Panel panel{map.Title(),
                    map.given,
                    map.target,
                    plot::Heatmap{DensityMap::kColumns, kRows, map.values, map.colour},
                    {Dots(map)}};
  for (std::size_t s = 0; s < picture.slices.size(); ++s) {
    if (picture.slices[s].map != index) continue;
    const double given = picture.slices[s].given;
    panel.series.push_back({Style::kLine,
                            {{given, map.target.lower}, {given, map.target.upper}},
                            plot::Palette(s, 0.9),
                            1});
  }
  std::vector<plot::Series> curves = QuantileCurves(map.levels);
  for (std::size_t q = 0; q < curves.size(); ++q) curves[q].points = map.curves[q];
  panel.series.insert(panel.series.end(), curves.begin(), curves.end());
  return panel;
}

// The band about the curve's `height`, or else all below it.
operators::Interval Shading(const estimator::Answer& answer, double x, double height,
                            bool logarithmic) {
  if (!answer.band) return {0, height};
  const auto [lower, upper] = answer.HeightBand(x);
  if (!answer.distribution->whole() && !logarithmic) return {lower, upper};
  const double scale = answer.Height(x) > 0 ? height / answer.Height(x) : 0;
  return {scale * lower, scale * upper};
}

// A discrete distribution is drawn as stems, a little apart for each slice.
void AddSlice(const Slice& slice, std::size_t index, double offset, plot::Panel& panel,
              std::vector<plot::Series>& lines) {
  const operators::Univariate& distribution = *slice.answer.distribution;
  const bool extrapolated = slice.answer.status == estimator::Status::kExtrapolated;
  plot::Series line{extrapolated ? Style::kDashed : Style::kLine,
                    {},
                    plot::Palette(index),
                    1.4,
                    slice.label + (extrapolated ? " (extrapolated)" : "")};
  constexpr int kMostStems = 24;
  const bool each = estimator::ShowsEachValue(distribution, panel.x);
  if (each || distribution.nodes().empty()) panel.y.label = "probability";
  if (each ? panel.x.upper - panel.x.lower <= kMostStems * distribution.step()
           : distribution.nodes().empty()) {
    line.size = 2.5;
    for (const auto& [value, mass] : distribution.Atoms(panel.x.lower, panel.x.upper)) {
      line.points.insert(line.points.end(),
                         {{value + offset, 0}, {value + offset, mass}, {NAN, NAN}});
      panel.y.upper = std::max(panel.y.upper, 1.06 * mass);
    }
    lines.push_back(std::move(line));
    return;
  }
  if (!each && !distribution.atoms().empty()) {
    const auto [value, mass] = std::ranges::max(distribution.atoms(), {}, &operators::Atom::mass);
    line.label += fmt::format(", with {:.3g}% at {}", 100 * mass, value);
  }
  const std::vector<double> densities = estimator::CellDensities(distribution, panel.x);
  plot::Series area{Style::kArea, {}, plot::Palette(index, slice.answer.band ? 0.2 : 0.08)};
  std::vector<plot::Point> below;
  for (int i = 0; i < kRows; ++i) {
    const double x = panel.x.At((i + 0.5) / kRows);
    const auto [lower, upper] = Shading(slice.answer, x, densities[i], panel.x.logarithmic);
    line.points.push_back({x, densities[i]});
    area.points.push_back({x, upper});
    below.push_back({x, lower});
    panel.y.upper = std::max(panel.y.upper, 1.06 * std::max(upper, densities[i]));
  }
  area.points.insert(area.points.end(), below.rbegin(), below.rend());
  panel.series.push_back(std::move(area));
  lines.push_back(std::move(line));
}

plot::Panel SlicePanel(const Picture& picture) {
  const DensityMap& map = picture.maps[0];
  plot::Panel panel{map.held.empty() ? "Slices at values of " + map.given.label : "Slices",
                    map.target,
                    {estimator::DensityLabel(map.target), 0, 0}};
  std::vector<plot::Series> lines;
  for (std::size_t s = 0; s < picture.slices.size(); ++s) {
    const double place =
        static_cast<double>(s) - static_cast<double>(picture.slices.size() - 1) / 2;
    AddSlice(picture.slices[s], s, place * (panel.x.upper - panel.x.lower) / 160, panel, lines);
  }
  if (panel.y.upper == 0) panel.y.upper = 1;
  panel.series.insert(panel.series.end(), lines.begin(), lines.end());
  return panel;
}

plot::Panel ImportancePanel(const Picture& picture) {
  const auto count = static_cast<double>(picture.importance.size());
  plot::Panel panel{
      "Which givens matter", {"loss when shuffled, in nats", 0, 1e-3}, {"", -0.5, count - 0.5}};
  for (const auto& [name, nats] : std::views::reverse(picture.importance)) {
    const auto y = static_cast<double>(panel.y.names.size());
    panel.y.names.push_back(name);
    panel.x.upper = std::max(panel.x.upper, 1.05 * nats);
    panel.series.push_back({Style::kArea,
                            {{0, y - 0.35}, {nats, y - 0.35}, {nats, y + 0.35}, {0, y + 0.35}},
                            plot::Palette(0, 0.8)});
  }
  return panel;
}

}  // namespace

std::string Label(const plot::Scale& scale, double value) {
  const double decades = std::log10(std::abs(value) / (scale.upper - scale.lower));
  return fmt::format("{:.{}g}", value, 5 + static_cast<int>(std::clamp(decades, 0.0, 12.0)));
}

std::vector<plot::Panel> Panels(const Picture& picture) {
  std::vector<plot::Panel> panels;
  if (!picture.importance.empty()) panels.push_back(ImportancePanel(picture));
  for (std::size_t k = 0; k < picture.maps.size(); ++k) panels.push_back(DensityPanel(picture, k));
  if (!picture.slices.empty()) panels.push_back(SlicePanel(picture));
  return panels;
}

}  // namespace condop::cli
