// Figures of one or more panels with axes, written as PNG or SVG.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/plot/drawing.h"
#include "io/plot/scale.h"

namespace condop::plot {

struct Series {
  enum class Style : std::uint8_t { kLine, kDashed, kDots, kArea };

  Style style = Style::kLine;
  std::vector<Point> points;  // In the scales' units. NaN breaks a line.
  Colour colour;
  double size = 1.3;  // A line's width or a dot's radius.
  std::string label;  // For the legend, unless empty.
  std::string tag;    // Written beside a line's last point, unless empty.
};

// Fills its panel. The colour scale is a square root, which keeps low values visible.
struct Heatmap {
  int columns = 0;
  int rows = 0;
  std::vector<double> values;  // Column by column, each from the bottom. NaN is left grey.
  Scale scale;
};

struct Panel {
  std::string title;
  Scale x;
  Scale y;
  std::optional<Heatmap> heatmap;
  std::vector<Series> series;
};

// Colours that stay distinct for colour-blind readers (Okabe and Ito's), repeating after seven.
[[nodiscard]] Colour Palette(std::size_t index, double opacity = 1);

// Panels side by side, with their legends below. More than four go in rows of three.
[[nodiscard]] Drawing Draw(const std::vector<Panel>& panels);

// Refuses a name that does not end in .png or .svg.
void CheckFigureName(const std::filesystem::path& path);
void WriteFigure(const std::filesystem::path& path, const std::vector<Panel>& panels);
// In these rows, with the columns aligned.
void WriteGrid(const std::filesystem::path& path, const std::vector<std::vector<Panel>>& rows);

}  // namespace condop::plot
