#include <png.h>

#include <numeric>

#include "io/plot/figure.h"
#include "io/plot/outline.h"
#include "io/plot/png.h"
#include "io/plot/svg.h"
#include "tools/testing/testing.h"

namespace condop::plot {
namespace {

// The painted area, in the drawing's units.
double Ink(const Shape& shape) {
  const Bitmap page = Paint({100, 100, {shape}}, 2);
  return 100 * 100 - std::accumulate(page.rgb.begin(), page.rgb.end(), 0.0) / (255 * 3 * 4);
}

TEST_CASE("Shapes cover their geometric areas") {
  CHECK(Ink({Polygon{{{10, 10}, {70, 10}, {10, 50}}}}) == testing::Near(1200, 2));
  CHECK(Ink({Line{{{10, 10}, {40, 50}}, {}, 2}}) == testing::Near(100, 1));
  CHECK(Ink({Line{{{10, 10}, {40, 50}}, {}, 2, 5}}) == testing::Near(50, 1));
  CHECK(Ink({Polygon{{{-50, 0}, {150, 0}, {150, 90}, {-50, 90}}}, Rect{10, 10, 20, 30}}) ==
        testing::Near(600, 1));
  CHECK(Ink({Text{"condop", {10, 50}, 20}}) > 100);
}

TEST_CASE("A PNG decodes to the same pixels") {
  const Bitmap bitmap{2, 1, {1, 2, 3, 250, 251, 252}};
  const std::string bytes = EncodePng(bitmap);
  png_image image{.version = PNG_IMAGE_VERSION};
  REQUIRE(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) != 0);
  std::vector<std::uint8_t> pixels(PNG_IMAGE_SIZE(image));
  REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);
  CHECK(pixels == bitmap.rgb);
}

TEST_CASE("Labels cannot become markup, and long ones fit") {
  const Drawing drawing = Draw({{.title = std::string(5000, 'W'), .x = {"<script>&\x01\xff"}}});
  const std::string svg = EncodeSvg(drawing);
  CHECK(svg.find("&lt;script&gt;&amp; \ufffd") != std::string::npos);
  CHECK(svg.find("<script") == std::string::npos);
  for (const Shape& shape : drawing.shapes) {
    if (const Text* text = std::get_if<Text>(&shape.form))
      CHECK(TextWidth(text->text, text->size) < drawing.width);
  }
}

TEST_CASE("Ticks are round, and stay distinct under a large offset") {
  using Labels = std::vector<std::string>;
  CHECK(MakeTicks({"x", -0.25, 0.45}, 5).labels == Labels{"−0.2", "0.0", "0.2", "0.4"});
  const Ticks shifted = MakeTicks({"x", 1e9 - 0.5, 1e9 + 2.5}, 4);
  CHECK(shifted.labels == Labels{"0", "1", "2"});
  CHECK(shifted.title == "x − 1000000000");
  CHECK(MakeTicks({"x", 0.015, 0.3, true}, 5).labels == Labels{"0.02", "0.05", "0.1", "0.2"});
  CHECK(MakeTicks({"x", 0.005, 20, true}, 5).labels == Labels{"10⁻²", "10⁻¹", "10⁰", "10¹"});
}

}  // namespace
}  // namespace condop::plot
