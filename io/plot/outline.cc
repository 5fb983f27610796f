#include "io/plot/outline.h"

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <imstb_truetype.h>

#include <algorithm>
#include <boost/nowide/utf/convert.hpp>
#include <cmath>
#include <span>
#include <utility>

namespace condop::embedded {
std::string_view Font();
}

namespace condop::plot {
namespace {

const stbtt_fontinfo* Font() {
  static const stbtt_fontinfo font = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(embedded::Font().data()), 0);
    return info;
  }();
  return &font;
}

std::u32string Characters(std::string_view text) {
  auto characters =
      boost::nowide::utf::convert_string<char32_t>(text.data(), text.data() + text.size());
  std::ranges::replace_if(
      characters, [](char32_t c) { return c < 32 || c == 0xFFFE || c == 0xFFFF; }, U' ');
  return characters;
}

// Calls visit(character, pen) along the text, and returns its width; both are in font units.
template <class Visit>
double Advance(std::string_view text, const Visit& visit) {
  double pen = 0;
  int previous = 0;
  for (const char32_t character : Characters(text)) {
    const int code = static_cast<int>(character);
    pen += stbtt_GetCodepointKernAdvance(Font(), std::exchange(previous, code), code);
    visit(code, pen);
    int advance = 0;
    stbtt_GetCodepointHMetrics(Font(), code, &advance, nullptr);
    pen += advance;
  }
  return pen;
}

double FontUnit(double size) { return size * stbtt_ScaleForMappingEmToPixels(Font(), 1); }

}  // namespace

std::string Printable(std::string_view text) {
  const std::u32string characters = Characters(text);
  return boost::nowide::utf::convert_string<char>(characters.data(),
                                                  characters.data() + characters.size());
}

double TextWidth(std::string_view text, double size) {
  return FontUnit(size) * Advance(text, [](int, double) {});
}

Outline TextOutline(const Text& text) {
  const double unit = FontUnit(text.size);
  const double start = -text.anchor * TextWidth(text.text, text.size);
  Outline outline;
  Advance(text.text, [&](int code, double pen) {
    const auto place = [&](double x, double y) {
      const double along = start + (pen + x) * unit;
      return text.upright ? Point{text.at.x - y * unit, text.at.y - along}
                          : Point{text.at.x + along, text.at.y - y * unit};
    };
    stbtt_vertex* vertices = nullptr;
    const std::size_t count = stbtt_GetCodepointShape(Font(), code, &vertices);
    for (const stbtt_vertex& vertex : std::span(vertices, count)) {
      const Point to = place(vertex.x, vertex.y);
      if (vertex.type == STBTT_vmove) outline.emplace_back();
      if (vertex.type == STBTT_vcurve) {
        const Point from = outline.back().back();
        const Point via = place(vertex.cx, vertex.cy);
        for (const double t : {0.25, 0.5, 0.75}) {
          outline.back().push_back(
              {std::lerp(std::lerp(from.x, via.x, t), std::lerp(via.x, to.x, t), t),
               std::lerp(std::lerp(from.y, via.y, t), std::lerp(via.y, to.y, t), t)});
        }
      }
      outline.back().push_back(to);
    }
    stbtt_FreeShape(Font(), vertices);
  });
  return outline;
}

Coverage Rasterise(const Outline& outline, double scale) {
  Point low{1e9, 1e9};
  Point high{-1e9, -1e9};
  for (const auto& contour : outline) {
    for (const Point& p : contour) {
      low = {std::min(low.x, p.x * scale), std::min(low.y, p.y * scale)};
      high = {std::max(high.x, p.x * scale), std::max(high.y, p.y * scale)};
    }
  }
  if (low.x > high.x) return {};
  Coverage coverage{static_cast<int>(std::floor(low.x)), static_cast<int>(std::floor(low.y)),
                    static_cast<int>(high.x - low.x) + 3, static_cast<int>(high.y - low.y) + 3};
  coverage.alpha.resize(static_cast<std::size_t>(coverage.width) * coverage.height);

  // Vertices are 16-bit integers, so they count the finest fraction of a pixel that fits.
  const float fineness = 32000.0F / static_cast<float>(std::max(coverage.width, coverage.height));
  std::vector<stbtt_vertex> vertices;
  for (const auto& contour : outline) {
    for (const Point& p : contour) {
      stbtt_vertex& vertex = vertices.emplace_back();
      vertex.x = static_cast<short>(std::lround((p.x * scale - coverage.left) * fineness));
      vertex.y = static_cast<short>(std::lround((p.y * scale - coverage.top) * fineness));
      vertex.type = &p == contour.data() ? STBTT_vmove : STBTT_vline;
    }
  }
  stbtt__bitmap bitmap{coverage.width, coverage.height, coverage.width, coverage.alpha.data()};
  stbtt_Rasterize(&bitmap, 0.35F, vertices.data(), static_cast<int>(vertices.size()), 1 / fineness,
                  1 / fineness, 0, 0, 0, 0, /*invert=*/0, nullptr);
  return coverage;
}

}  // namespace condop::plot
