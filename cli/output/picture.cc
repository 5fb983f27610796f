#include "cli/output/picture.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "densities/sample_statistics.h"

namespace condop::cli {
namespace {

using Style = plot::Series::Style;

constexpr int kColumns = 465;
constexpr int kRows = 360;
constexpr plot::Colour kInk{0x1A1A1A};

double Position(const plot::Scale& scale, double cell, int cells) {
  return std::lerp(scale.lower, scale.upper, cell / cells);
}

// Averages over the cells, so that a peak narrower than one of them still shows.
// Point masses are left out.
std::vector<double> CellDensities(const operators::Univariate& whole, const plot::Scale& scale) {
  if (whole.nodes().empty()) return std::vector<double>(kRows);
  const operators::Univariate distribution(whole.nodes(), whole.density());
  std::vector<double> densities(kRows);
  double below = distribution.Cdf(scale.lower);
  for (int i = 0; i < kRows; ++i) {
    const double next = distribution.Cdf(Position(scale, i + 1, kRows));
    densities[i] = whole.cumulative().back() * (next - below) * kRows / (scale.upper - scale.lower);
    below = next;
  }
  return densities;
}

// As stripes, on whose scale a point mass is spread over about 1/50 of the axis.
void AddPointMasses(const operators::Univariate& distribution, const plot::Scale& scale,
                    std::span<double> column) {
  constexpr int kReach = 3;
  for (const auto& [value, mass] : distribution.atoms()) {
    const auto middle = static_cast<int>(std::clamp(scale.Share(value), -1.0, 2.0) * kRows);
    for (int i = std::max(0, middle - kReach); i <= std::min(kRows - 1, middle + kReach); ++i) {
      column[i] += distribution.nodes().empty()
                       ? mass
                       : mass * kRows / (2 * kReach + 1) / (scale.upper - scale.lower);
    }
  }
}

plot::Series Samples(const Picture& picture) {
  const std::size_t rows = picture.rows;
  const std::size_t taken = picture.samples.size();
  plot::Series dots{.style = Style::kDots,
                    .colour = {kInk.rgb, taken > 1000 ? 0.35 : 0.55},
                    .size = taken > 1000 ? 0.8 : 1.2};
  for (const plot::Point& point : picture.samples) {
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
    std::vector<double> column = distribution ? CellDensities(*distribution, picture.target)
                                              : std::vector<double>(kRows, NAN);
    double peak = std::ranges::max(column);
    if (distribution) AddPointMasses(*distribution, picture.target, column);
    if (distribution && distribution->nodes().empty()) {
      peak = std::ranges::max(column);
      heatmap.scale.label = "probability";
    }
    heatmap.values.insert(heatmap.values.end(), column.begin(), column.end());
    if (peak > 0) peaks.push_back(peak);
    for (std::size_t q = 0; q < curves.size(); ++q) {
      curves[q].points.push_back(
          {given, distribution ? distribution->Quantile(picture.quantiles[q]) : NAN});
    }
  }
  // A few sharp columns may saturate, so that the others keep their contrast.
  std::ranges::sort(peaks);
  if (!peaks.empty())
    heatmap.scale.upper = std::min(peaks.back(), 2 * densities::SortedQuantile(peaks, 0.75));

  plot::Panel panel{
      fmt::format("p({} | {}{})", picture.target.label, picture.given.label, picture.held),
      picture.given,
      picture.target,
      std::move(heatmap),
      {Samples(picture)}};
  for (std::size_t s = 0; s < picture.slices.size(); ++s) {
    const double given = picture.slices[s].given;
    if (std::isnan(given)) continue;
    panel.series.push_back({Style::kLine,
                            {{given, picture.target.lower}, {given, picture.target.upper}},
                            plot::Palette(s, 0.9),
                            1});
  }
  panel.series.insert(panel.series.end(), curves.begin(), curves.end());
  return panel;
}

// A discrete distribution is drawn as stems, a little apart for each slice.
void AddSlice(const Slice& slice, std::size_t index, double offset, plot::Panel& panel,
              std::vector<plot::Series>& lines) {
  const operators::Univariate& distribution = slice.distribution;
  plot::Series line{slice.extrapolated ? Style::kDashed : Style::kLine,
                    {},
                    plot::Palette(index),
                    1.4,
                    slice.label + (slice.extrapolated ? " (extrapolated)" : "")};
  if (distribution.nodes().empty()) {
    panel.y.label = "probability";
    line.size = 2.5;
    for (const auto& [value, mass] : distribution.atoms()) {
      line.points.insert(line.points.end(),
                         {{value + offset, 0}, {value + offset, mass}, {NAN, NAN}});
      panel.y.upper = std::max(panel.y.upper, 1.06 * mass);
    }
    lines.push_back(std::move(line));
    return;
  }
  if (!distribution.atoms().empty()) {
    const auto [value, mass] = std::ranges::max(distribution.atoms(), {}, &operators::Atom::mass);
    line.label += fmt::format(", with {:.0f}% at {}", 100 * mass, value);
  }
  const std::vector<double> densities = CellDensities(distribution, panel.x);
  plot::Series area{Style::kArea, {}, plot::Palette(index, slice.band ? 0.2 : 0.08)};
  std::vector<plot::Point> below;
  for (int i = 0; i < kRows; ++i) {
    const double x = Position(panel.x, i + 0.5, kRows);
    const auto [lower, upper] =
        slice.band ? slice.band->Pdf(x) : operators::Interval{0, densities[i]};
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
  plot::Panel panel{picture.held.empty() ? "Slices at values of " + picture.given.label : "Slices",
                    picture.target,
                    {"conditional density", 0, 0}};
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

}  // namespace

std::string Picture::Label(double value) const {
  const double decades = std::log10(std::abs(value) / (given.upper - given.lower));
  return fmt::format("{:.{}g}", value, 5 + static_cast<int>(std::clamp(decades, 0.0, 12.0)));
}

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

std::vector<plot::Panel> Panels(const std::vector<Picture>& pictures) {
  std::vector<plot::Panel> panels(pictures.size());
  std::ranges::transform(pictures, panels.begin(), DensityPanel);
  if (!pictures[0].slices.empty()) panels.push_back(SlicePanel(pictures[0]));
  return panels;
}

}  // namespace condop::cli
