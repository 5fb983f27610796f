// Drawings as PNG.
#pragma once

#include <string>

#include "io/plot/drawing.h"

namespace condop::plot {

// `scale` is the number of pixels to the drawing's unit.
[[nodiscard]] Bitmap Paint(const Drawing& drawing, double scale);

[[nodiscard]] std::string EncodePng(const Bitmap& bitmap);

}  // namespace condop::plot
