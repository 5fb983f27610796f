#include "io/plot/png.h"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "io/plot/outline.h"

namespace condop::plot {
namespace {

std::vector<std::vector<Point>> Dashes(const Line& line) {
  if (line.dash <= 0 || line.points.empty()) return {line.points};
  std::vector<std::vector<Point>> pieces = {{line.points[0]}};
  double left = line.dash;
  for (std::size_t i = 1; i < line.points.size(); ++i) {
    const Point a = line.points[i - 1];
    const Point b = line.points[i];
    const double length = std::hypot(b.x - a.x, b.y - a.y);
    while (left < length) {
      const Point cut{std::lerp(a.x, b.x, left / length), std::lerp(a.y, b.y, left / length)};
      pieces.back().push_back(cut);
      pieces.push_back({cut});
      left += line.dash;
    }
    left -= length;
    pieces.back().push_back(b);
  }
  for (std::size_t gap = 1; gap < pieces.size(); gap += 2) pieces[gap].clear();
  return pieces;
}

// One side of each dash forwards and the other side back, with bevelled joins.
Outline Stroke(const Line& line) {
  Outline outline;
  for (std::vector<Point>& points : Dashes(line)) {
    std::vector<Point>& contour = outline.emplace_back();
    for (int side = 0; side < 2; ++side) {
      for (std::size_t i = 1; i < points.size(); ++i) {
        const Point a = points[i - 1];
        const Point b = points[i];
        const double length = std::hypot(b.x - a.x, b.y - a.y);
        if (length == 0) continue;
        const Point normal{(a.y - b.y) / length * line.width / 2,
                           (b.x - a.x) / length * line.width / 2};
        contour.push_back({a.x + normal.x, a.y + normal.y});
        contour.push_back({b.x + normal.x, b.y + normal.y});
      }
      std::ranges::reverse(points);
    }
  }
  return outline;
}

struct Painter {
  Bitmap& page;
  double scale;
  Rect clip;

  [[nodiscard]] int Pixel(double length) const {
    return static_cast<int>(std::lround(length * scale));
  }

  template <class Visit>
  void ForPixels(int left, int top, int width, int height, const Visit& visit) const {
    const int right = std::min({left + width, Pixel(clip.right()), page.width});
    const int bottom = std::min({top + height, Pixel(clip.bottom()), page.height});
    const int first = std::max({left, Pixel(clip.left), 0});
    for (std::int64_t y = std::max({top, Pixel(clip.top), 0}); y < bottom; ++y) {
      for (std::int64_t x = first; x < right; ++x) {
        visit(x - left, y - top, &page.rgb[3 * (y * page.width + x)]);
      }
    }
  }

  void Fill(const Outline& outline, Colour colour) const {
    const Coverage coverage = Rasterise(outline, scale);
    ForPixels(coverage.left, coverage.top, coverage.width, coverage.height,
              [&](std::int64_t x, std::int64_t y, std::uint8_t* pixel) {
                const double alpha = coverage.alpha[y * coverage.width + x] * colour.opacity;
                for (int c = 0; alpha > 0 && c < 3; ++c) {
                  pixel[c] = std::lround(pixel[c] + (colour.Channel(c) - pixel[c]) * alpha / 255);
                }
              });
  }

  void operator()(const Line& line) const { Fill(Stroke(line), line.colour); }
  void operator()(const Polygon& polygon) const { Fill({polygon.points}, polygon.colour); }
  void operator()(const Text& text) const { Fill(TextOutline(text), Colour{}); }

  void operator()(const Dots& dots) const {
    constexpr int kSides = 16;
    for (const Point& centre : dots.centres) {
      Outline circle(1);
      for (int k = 0; k < kSides; ++k) {
        const double angle = 2 * std::numbers::pi * k / kSides;
        circle[0].push_back(
            {centre.x + dots.radius * std::cos(angle), centre.y + dots.radius * std::sin(angle)});
      }
      Fill(circle, dots.colour);
    }
  }

  void operator()(const Image& image) const {
    const Bitmap& from = image.bitmap;
    const int width = Pixel(image.frame.width);
    const int height = Pixel(image.frame.height);
    ForPixels(Pixel(image.frame.left), Pixel(image.frame.top), width, height,
              [&](std::int64_t x, std::int64_t y, std::uint8_t* pixel) {
                const std::int64_t at =
                    y * from.height / height * from.width + x * from.width / width;
                std::copy_n(&from.rgb[3 * at], 3, pixel);
              });
  }
};

}  // namespace

Bitmap Paint(const Drawing& drawing, double scale) {
  Bitmap page{static_cast<int>(drawing.width * scale), static_cast<int>(drawing.height * scale)};
  page.rgb.assign(std::size_t{3} * page.width * page.height, 255);
  for (const Shape& shape : drawing.shapes) {
    const Rect clip = shape.clip.value_or(Rect{0, 0, drawing.width, drawing.height});
    std::visit(Painter{page, scale, clip}, shape.form);
  }
  return page;
}

std::string EncodePng(const Bitmap& bitmap) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = bitmap.width;
  image.height = bitmap.height;
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, bitmap.rgb.data(), 0, nullptr) ==
      0) {
    throw std::runtime_error(std::string("cannot encode a PNG: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace condop::plot
