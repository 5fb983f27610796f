#include "io/plot/svg.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "io/plot/outline.h"
#include "io/plot/png.h"

namespace condop::plot {
namespace {

std::string Base64(const std::string& bytes) {
  namespace iterators = boost::archive::iterators;
  using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  return std::string(Encoder(bytes.data()), Encoder(bytes.data() + bytes.size())) +
         std::string((3 - bytes.size() % 3) % 3, '=');
}

std::string Attributes(std::string_view name, Colour colour) {
  return fmt::format(R"({0}="#{1:06x}" {0}-opacity="{2:.3g}")", name, colour.rgb, colour.opacity);
}

std::string Attributes(const Rect& r) {
  return fmt::format(R"(x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}")", r.left, r.top,
                     r.width, r.height);
}

std::string Attributes(const std::vector<Point>& points) {
  std::string text = "points=\"";
  for (const Point& p : points) text += fmt::format("{:.2f},{:.2f} ", p.x, p.y);
  return text + '"';
}

std::string Element(const Line& line) {
  return fmt::format(R"(<polyline {} fill="none" {} stroke-width="{}" stroke-linejoin="bevel"{}/>)",
                     Attributes(line.points), Attributes("stroke", line.colour), line.width,
                     line.dash > 0 ? fmt::format(R"( stroke-dasharray="{}")", line.dash) : "");
}

std::string Element(const Polygon& polygon) {
  return fmt::format("<polygon {} {}/>", Attributes(polygon.points),
                     Attributes("fill", polygon.colour));
}

std::string Element(const Dots& dots) {
  std::string text = fmt::format("<g {}>", Attributes("fill", dots.colour));
  for (const Point& p : dots.centres) {
    text += fmt::format(R"(<circle cx="{:.2f}" cy="{:.2f}" r="{:.2f}"/>)", p.x, p.y, dots.radius) +
            '\n';
  }
  return text + "</g>";
}

std::string Element(const Text& text) {
  std::string escaped = Printable(text.text);
  boost::replace_all(escaped, "&", "&amp;");
  boost::replace_all(escaped, "<", "&lt;");
  boost::replace_all(escaped, ">", "&gt;");
  return fmt::format(
      R"svg(<text transform="translate({:.2f} {:.2f}){}" font-size="{:.3g}" text-anchor="{}">{}</text>)svg",
      text.at.x, text.at.y, text.upright ? " rotate(-90)" : "", text.size,
      text.anchor == 0   ? "start"
      : text.anchor == 1 ? "end"
                         : "middle",
      escaped);
}

std::string Element(const Image& image) {
  return fmt::format(
      R"(<image {} preserveAspectRatio="none" xlink:href="data:image/png;base64,{}"/>)",
      Attributes(image.frame), Base64(EncodePng(image.bitmap)));
}

}  // namespace

std::string EncodeSvg(const Drawing& drawing) {
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
      R"(width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="DejaVu Sans, Verdana, sans-serif">)"
      R"(<rect width="{0}" height="{1}" fill="white"/>)",
      drawing.width, drawing.height);
  int clips = 0;
  for (const Shape& shape : drawing.shapes) {
    const std::string element =
        std::visit([](const auto& form) { return Element(form); }, shape.form);
    svg += '\n';
    svg +=
        shape.clip
            ? fmt::format(
                  R"svg(<clipPath id="c{0}"><rect {1}/></clipPath><g clip-path="url(#c{0})">{2}</g>)svg",
                  clips++, Attributes(*shape.clip), element)
            : element;
  }
  return svg + "\n</svg>\n";
}

}  // namespace condop::plot
