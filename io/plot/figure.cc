#include "io/plot/figure.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "io/file.h"
#include "io/plot/outline.h"
#include "io/plot/png.h"
#include "io/plot/svg.h"

namespace condop::plot {
namespace {

constexpr double kTitleSize = 11.5;
constexpr double kLabelSize = 10.5;
constexpr double kTickSize = 9;
constexpr double kTop = 28;
constexpr double kHeight = 240;
constexpr double kRule = 0.7;
constexpr double kPngScale = 3;

// From white through green to blue, steadily darker, and light enough to draw over.
void AppendHeat(double share, Bitmap& bitmap) {
  constexpr std::array<Colour, 5> kStops = {
      {{0xFFFFFF}, {0xE3F2E1}, {0xA9DCC6}, {0x62B9D1}, {0x2E7FBF}}};
  if (std::isnan(share)) {
    bitmap.rgb.insert(bitmap.rgb.end(), 3, 0xEE);
    return;
  }
  const double position = std::sqrt(std::clamp(share, 0.0, 1.0)) * (kStops.size() - 1);
  const std::size_t i = std::min(static_cast<std::size_t>(position), kStops.size() - 2);
  for (int c = 0; c < 3; ++c) {
    bitmap.rgb.push_back(std::lround(std::lerp(kStops[i].Channel(c), kStops[i + 1].Channel(c),
                                               position - static_cast<double>(i))));
  }
}

// Shrinks a little, then shortens, until the text fits.
Text Fit(Text text, double room) {
  text.text = Printable(std::string_view(text.text).substr(0, 400));
  text.size *= std::clamp(room / TextWidth(text.text, text.size), 0.75, 1.0);
  for (std::string kept = text.text; TextWidth(text.text, text.size) > room + 0.01;) {
    while ((kept.back() & 0xC0) == 0x80) kept.pop_back();
    kept.pop_back();
    text.text = kept + "…";
  }
  return text;
}

double Widest(const Ticks& ticks) {
  double widest = 0;
  for (const std::string& label : ticks.labels)
    widest = std::max(widest, TextWidth(label, kTickSize));
  return widest;
}

class Layout {
 public:
  static Ticks YTicks(const Panel& panel) {
    return MakeTicks(panel.y, panel.y.names.empty() ? 7 : 16);
  }

  // `room` is the least width for the labels of those ticks.
  void Add(const Panel& panel, double room = 0) {
    const Ticks y_ticks = YTicks(panel);
    frame_ = {right_ + 32 + std::max(room, Widest(y_ticks)), top_, panel.heatmap ? 310.0 : 270.0,
              kHeight};
    right_ = frame_.right() + 20;
    if (panel.heatmap) DrawHeatmap(*panel.heatmap);
    for (const Series& series : panel.series) DrawSeries(series, panel);
    DrawTags(panel);
    DrawAxes(panel, y_ticks);
    DrawLegend(panel);
  }

  void NewRow() {
    right_ = 0;
    top_ = drawing_.height + kTop;
  }

  Drawing Finish() && { return std::move(drawing_); }

 private:
  void Put(decltype(Shape::form) form, std::optional<Rect> clip = {}) {
    drawing_.shapes.push_back({std::move(form), clip});
  }
  void Rule(Point a, Point b) { Put(Line{{a, b}, {}, kRule}); }
  void Border(const Rect& r) {
    Put(Line{{{r.left, r.top - kRule / 2},
              {r.left, r.bottom()},
              {r.right(), r.bottom()},
              {r.right(), r.top},
              {r.left, r.top}},
             {},
             kRule});
  }

  void DrawHeatmap(const Heatmap& heatmap) {
    Bitmap map{heatmap.columns, heatmap.rows};
    for (std::int64_t row = heatmap.rows - 1; row >= 0; --row) {
      for (std::int64_t column = 0; column < heatmap.columns; ++column) {
        AppendHeat(heatmap.scale.Share(heatmap.values[column * heatmap.rows + row]), map);
      }
    }
    Put(Image{std::move(map), frame_});

    const Rect bar{frame_.right() + 8, top_, 9, kHeight};
    Bitmap ramp{1, 256};
    for (int i = ramp.height; i > 0; --i) AppendHeat(std::pow((i - 0.5) / ramp.height, 2), ramp);
    Put(Image{std::move(ramp), bar});
    Border(bar);
    const Ticks ticks = MakeTicks(heatmap.scale, 6);
    for (std::size_t i = 0; i < ticks.values.size(); ++i) {
      const double y = bar.bottom() - kHeight * std::sqrt(heatmap.scale.Share(ticks.values[i]));
      Rule({bar.right(), y}, {bar.right() + 3, y});
      Put(Text{ticks.labels[i], {bar.right() + 5, y + 3.2}, kTickSize});
    }
    const double x = bar.right() + Widest(ticks) + 19;
    Put(Fit({ticks.title, {x, top_ + kHeight / 2}, kLabelSize, 0.5, true}, kHeight));
    right_ = x + 16;
  }

  void Mark(const Series& series, std::vector<Point> points, std::optional<Rect> clip) {
    using Style = Series::Style;
    if (points.empty()) return;
    if (series.style == Style::kDots) {
      Put(Dots{std::move(points), series.colour, series.size}, clip);
    } else if (series.style == Style::kArea) {
      points.push_back({points.back().x, frame_.bottom()});
      points.push_back({points.front().x, frame_.bottom()});
      Put(Polygon{std::move(points), series.colour}, clip);
    } else {
      Put(Line{std::move(points), series.colour, series.size,
               series.style == Style::kDashed ? 3.5 : 0},
          clip);
    }
  }

  void DrawSeries(const Series& series, const Panel& panel) {
    std::vector<Point> run;
    for (const Point& point : series.points) {
      // Just outside the frame is as good as far outside, and bounds the area to paint.
      const double x = std::clamp(panel.x.Share(point.x), -0.2, 1.2);
      const double y = std::clamp(panel.y.Share(point.y), -0.2, 1.2);
      if (std::isnan(x) || std::isnan(y)) {
        Mark(series, std::exchange(run, {}), frame_);
      } else {
        run.push_back({frame_.left + x * frame_.width, frame_.bottom() - y * kHeight});
      }
    }
    Mark(series, std::move(run), frame_);
  }

  // Each stands above its line's end, and is raised or lowered clear of the others.
  void DrawTags(const Panel& panel) {
    std::vector<Text> tags;
    for (const Series& series : panel.series) {
      const auto last = std::ranges::find_last_if(series.points, [&](Point p) {
        return std::abs(panel.x.Share(p.x) - 0.5) <= 0.5 &&
               std::abs(panel.y.Share(p.y) - 0.5) <= 0.5;
      });
      if (series.tag.empty() || last.empty()) continue;
      const double right = frame_.left + frame_.width * panel.x.Share(last[0].x);
      tags.push_back({series.tag,
                      {std::max(right - 1, frame_.left + TextWidth(series.tag, kTickSize) + 2),
                       frame_.bottom() - kHeight * panel.y.Share(last[0].y) - 3},
                      kTickSize,
                      1});
    }
    std::ranges::stable_sort(tags, std::greater(), [](const Text& tag) { return tag.at.y; });
    for (std::size_t k = 1; k < tags.size(); ++k)
      tags[k].at.y = std::min(tags[k].at.y, tags[k - 1].at.y - kTickSize);
    for (double highest = top_; Text& tag : std::views::reverse(tags)) {
      highest = tag.at.y = std::max(tag.at.y, highest + kTickSize);
      const double left = tag.at.x - TextWidth(tag.text, tag.size);
      const double top = tag.at.y - 0.85 * kTickSize;
      Put(Polygon{{{left, top}, {tag.at.x, top}, {tag.at.x, tag.at.y + 1}, {left, tag.at.y + 1}},
                  {0xFFFFFF, 0.75}},
          frame_);
      Put(std::move(tag), frame_);
    }
  }

  void DrawAxes(const Panel& panel, const Ticks& y_ticks) {
    Border(frame_);
    const double room = frame_.width / (Widest(MakeTicks(panel.x, 8)) + 12);
    const Ticks x_ticks = MakeTicks(panel.x, std::clamp(static_cast<int>(room), 3, 8));
    for (std::size_t i = 0; i < x_ticks.values.size(); ++i) {
      const double x = frame_.left + frame_.width * panel.x.Share(x_ticks.values[i]);
      Rule({x, frame_.bottom()}, {x, frame_.bottom() + 3.5});
      Put(Text{x_ticks.labels[i], {x, frame_.bottom() + 14}, kTickSize, 0.5});
    }
    for (std::size_t i = 0; i < y_ticks.values.size(); ++i) {
      const double y = frame_.bottom() - kHeight * panel.y.Share(y_ticks.values[i]);
      Rule({frame_.left - 3.5, y}, {frame_.left, y});
      Put(Text{y_ticks.labels[i], {frame_.left - 6, y + 3.2}, kTickSize, 1});
    }
    const double middle = frame_.left + frame_.width / 2;
    Put(Fit({panel.title, {middle, top_ - 9}, kTitleSize, 0.5}, frame_.width + 30));
    Put(Fit({x_ticks.title, {middle, frame_.bottom() + 30}, kLabelSize, 0.5}, frame_.width));
    Put(Fit({y_ticks.title,
             {frame_.left - Widest(y_ticks) - 14, top_ + kHeight / 2},
             kLabelSize,
             0.5,
             true},
            kHeight));
  }

  void DrawLegend(const Panel& panel) {
    constexpr double kKey = 16;
    Point at{frame_.left, frame_.bottom() + 48};
    for (Series key : panel.series) {
      if (key.label.empty()) continue;
      Text text = Fit({key.label, {}, kTickSize}, frame_.width - kKey);
      const double width = kKey + 4 + TextWidth(text.text, text.size);
      if (at.x > frame_.left && at.x + width > frame_.right() + 10) at = {frame_.left, at.y + 13};
      key.colour.opacity = std::max(key.colour.opacity, 0.7);
      if (key.style == Series::Style::kDots) {
        Put(Dots{{{at.x + kKey - 4, at.y - 3}}, key.colour, std::max(key.size, 1.5)});
      } else {
        Mark(key, {{at.x, at.y - 3}, {at.x + kKey, at.y - 3}}, {});
      }
      text.at = {at.x + kKey + 4, at.y};
      Put(std::move(text));
      at.x += width + 11;
    }
    drawing_.height = std::max(drawing_.height, std::ceil(at.y + 10));
    drawing_.width = std::max(drawing_.width, right_ = std::ceil(right_));
  }

  Drawing drawing_;
  double right_ = 0;  // Of the last panel.
  double top_ = kTop;
  Rect frame_;
};

void WriteDrawing(const std::filesystem::path& path, const Drawing& drawing) {
  CheckFigureName(path);
  io::WriteFile(path, io::Extension(path) == ".svg" ? EncodeSvg(drawing)
                                                    : EncodePng(Paint(drawing, kPngScale)));
}

}  // namespace

Colour Palette(std::size_t index, double opacity) {
  constexpr std::array<std::uint32_t, 7> kColours = {0x0072B2, 0x009E73, 0xE69F00, 0xD55E00,
                                                     0xCC79A7, 0x56B4E9, 0x000000};
  return {kColours[index % kColours.size()], opacity};
}

Drawing Draw(const std::vector<Panel>& panels) {
  Layout layout;
  for (std::size_t k = 0; k < panels.size(); ++k) {
    if (panels.size() > 4 && k > 0 && k % 3 == 0) layout.NewRow();
    layout.Add(panels[k]);
  }
  return std::move(layout).Finish();
}

void CheckFigureName(const std::filesystem::path& path) {
  Require(io::Extension(path) == ".png" || io::Extension(path) == ".svg",
          "the name {} must end in .png or .svg", path.string());
}

void WriteFigure(const std::filesystem::path& path, const std::vector<Panel>& panels) {
  WriteDrawing(path, Draw(panels));
}

void WriteGrid(const std::filesystem::path& path, const std::vector<std::vector<Panel>>& rows) {
  double room = 0;
  for (const Panel& panel : std::views::join(rows))
    room = std::max(room, Widest(Layout::YTicks(panel)));
  Layout layout;
  for (const std::vector<Panel>& row : rows) {
    for (const Panel& panel : row) layout.Add(panel, room);
    layout.NewRow();
  }
  WriteDrawing(path, std::move(layout).Finish());
}

}  // namespace condop::plot
