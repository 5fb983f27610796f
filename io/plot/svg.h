// Drawings as SVG. Text stays text, so it can be edited, and can never become markup.
#pragma once

#include <string>

#include "io/plot/drawing.h"

namespace condop::plot {

[[nodiscard]] std::string EncodeSvg(const Drawing& drawing);

}  // namespace condop::plot
