#include "experiments/harness/results.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <regex>

#include "base/error.h"
#include "io/file.h"

namespace condop::plot {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Colour, rgb, opacity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scale, label, lower, upper, logarithmic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Series, style, points, colour, size, label)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Heatmap, columns, rows, values, scale)

// The library's names.
// NOLINTBEGIN(readability-identifier-naming)
void to_json(io::Json& json, const Panel& p) {
  json = {{"title", p.title}, {"x", p.x}, {"y", p.y}, {"series", p.series}};
  if (p.heatmap) json["heatmap"] = *p.heatmap;
}

void from_json(const io::Json& json, Panel& p) {
  p = {json.at("title"), json.at("x"), json.at("y"), std::nullopt, json.at("series")};
  if (!json.contains("heatmap")) return;
  p.heatmap = json["heatmap"].get<Heatmap>();
  Require(p.heatmap->rows > 0 && p.heatmap->columns > 0 &&
              std::ssize(p.heatmap->values) == std::int64_t{p.heatmap->rows} * p.heatmap->columns,
          "a heatmap has the wrong number of values");
}
// NOLINTEND(readability-identifier-naming)

}  // namespace condop::plot

namespace condop::experiments {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Table, title, rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Results, tables, figures)

namespace {

std::string Escape(const std::string& text) {
  static const std::regex special(R"([\\`*<>\[\]|&])");
  static const std::regex control(R"([\r\n])");
  return std::regex_replace(std::regex_replace(text, special, R"(\$&)"), control, " ");
}

std::string Cell(const io::Json& value) {
  if (value.is_number_float()) return fmt::format("{:#.3g}", value.get<double>());
  if (value.is_boolean()) return value ? "yes" : "no";
  return value.is_null() ? "" : Escape(value.is_string() ? value.get<std::string>() : value.dump());
}

}  // namespace

void WriteResults(const Results& results, const std::filesystem::path& folder) {
  io::WriteFile(folder / "results.json", io::DumpJson(results) + "\n");
}

Results ReadResults(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "results.json";
  const std::string text = io::ReadFile(path);
  return WithContext(path.string(), [&] {
    try {
      return io::ParseJson(text).get<Results>();
    } catch (const io::Json::exception& error) {
      Refuse("not an experiment's results: {}", error.what());
    }
  });
}

std::string Markdown(const std::vector<Table>& tables) {
  std::string text;
  for (const auto& [title, rows] : tables) {
    if (rows.empty()) continue;
    std::string header = "|";
    std::string rule = "|";
    for (const auto& column : rows.front().items()) {
      header += fmt::format(" {} |", Escape(column.key()));
      rule += "---|";
    }
    text +=
        fmt::format("{}## {}\n\n{}\n{}\n", text.empty() ? "" : "\n", Escape(title), header, rule);
    for (const io::Json& row : rows) {
      for (const io::Json& value : row) text += fmt::format("| {} ", Cell(value));
      text += "|\n";
    }
  }
  return text;
}

void Render(const Results& results, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  io::WriteFile(folder / "tables.md", Markdown(results.tables));
  for (const auto& [name, panels] : results.figures) {
    Require(name.find('/') == std::string::npos, "the figure {:?} has a / in its name", name);
    plot::WriteFigure(folder / (name + ".png"), panels);
  }
}

std::size_t MedianIndex(const std::vector<double>& errors) {
  std::vector<std::size_t> order(errors.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return errors[i]; });
  return order[(order.size() - 1) / 2];
}

double Median(const std::vector<double>& errors) {
  std::vector<double> sorted = errors;
  std::ranges::sort(sorted);
  return std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
}

plot::Panel FieldPanel(std::string title, const densities::Field& f, double top) {
  const auto scale = [](std::string label, const densities::Grid& grid) {
    const Eigen::ArrayXd& nodes = grid.axes().front().nodes;
    const double half = (nodes[1] - nodes[0]) / 2;
    return plot::Scale{std::move(label), nodes.minCoeff() - half, nodes.maxCoeff() + half};
  };
  return {std::move(title), scale("given", f.domain.given), scale("target", f.domain.target),
          plot::Heatmap{static_cast<int>(f.values.cols()),
                        static_cast<int>(f.values.rows()),
                        {f.values.data(), f.values.data() + f.values.size()},
                        {"", 0, top > 0 ? top : std::max(f.values.maxCoeff(), 1e-30)}}};
}

plot::Panel CurvePanel(std::string title, plot::Scale x, plot::Scale y,
                       std::vector<plot::Series> series) {
  const auto fit = [&](plot::Scale& scale, double plot::Point::* coordinate) {
    double lower = std::numeric_limits<double>::max();
    double upper = std::numeric_limits<double>::lowest();
    for (const plot::Series& line : series) {
      for (const plot::Point& point : line.points) {
        if (scale.logarithmic && !(point.*coordinate > 0)) continue;
        lower = std::min(lower, point.*coordinate);
        upper = std::max(upper, point.*coordinate);
      }
    }
    if (lower > upper) lower = upper = 1;
    const double margin = upper > lower ? (upper - lower) / 20 : 1;
    scale.lower = scale.logarithmic ? lower / 1.3 : lower - margin;
    scale.upper = scale.logarithmic ? upper * 1.3 : upper + margin;
  };
  fit(x, &plot::Point::x);
  fit(y, &plot::Point::y);
  return {std::move(title), std::move(x), std::move(y), std::nullopt, std::move(series)};
}

}  // namespace condop::experiments
