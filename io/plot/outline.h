// Text and polygons as coverage, through stb_truetype and the embedded DejaVu Sans.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/plot/drawing.h"

namespace condop::plot {

// Closed contours, filled by the non-zero rule.
using Outline = std::vector<std::vector<Point>>;

// Valid UTF-8, with spaces for control characters.
[[nodiscard]] std::string Printable(std::string_view text);

[[nodiscard]] double TextWidth(std::string_view text, double size);
[[nodiscard]] Outline TextOutline(const Text& text);

struct Coverage {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> alpha;
};

// Anti-aliased, at `scale` pixels to the unit.
[[nodiscard]] Coverage Rasterise(const Outline& outline, double scale);

}  // namespace condop::plot
