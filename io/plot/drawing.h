// A picture as a list of shapes, which png.h and svg.h both render.
// Lengths are in CSS pixels, with y running down.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace condop::plot {

struct Point {
  double x = 0;
  double y = 0;
};

struct Rect {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }
};

struct Colour {
  std::uint32_t rgb = 0;
  double opacity = 1;

  // 0 is red, 1 green and 2 blue.
  [[nodiscard]] std::uint8_t Channel(int c) const { return (rgb >> (16 - 8 * c)) & 0xFF; }
};

struct Line {
  std::vector<Point> points;
  Colour colour;
  double width = 1;
  double dash = 0;  // The length of each dash and of each gap; 0 for a solid line.
};

struct Polygon {
  std::vector<Point> points;
  Colour colour;
};

struct Dots {
  std::vector<Point> centres;
  Colour colour;
  double radius = 1;
};

struct Text {
  std::string text;
  Point at;  // On the baseline.
  double size = 10;
  double anchor = 0;     // 0 starts at the point, 0.5 is centred on it and 1 ends at it.
  bool upright = false;  // Reads from bottom to top.
};

struct Bitmap {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;  // Rows from the top.
};

struct Image {
  Bitmap bitmap;
  Rect frame;
};

struct Shape {
  std::variant<Line, Polygon, Dots, Text, Image> form;
  std::optional<Rect> clip;
};

struct Drawing {
  double width = 0;
  double height = 0;
  std::vector<Shape> shapes;  // From back to front, on white.
};

}  // namespace condop::plot
