#include "verification/harness/limit.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/statistics/linear_regression.hpp>
#include <cmath>

namespace condop::verification {
namespace {

struct Curve {
  std::vector<plot::Point> points;
  double rate = 0;
  bool converges = false;
};

Curve Measure(const Limit& limit, const Sequence& sequence) {
  Curve curve;
  std::vector<double> log_parameters;
  std::vector<double> log_errors;
  bool falls = true;
  for (int half = 2 * limit.first_decade; half <= 2 * limit.last_decade; ++half) {
    const double parameter = std::pow(10, -half / 2.0);
    const double error = sequence.error(parameter);
    falls = falls && (curve.points.empty() || error < curve.points.back().y);
    curve.points.push_back({parameter, error});
    log_parameters.push_back(std::log(parameter));
    log_errors.push_back(std::log(error));
  }
  curve.rate =
      boost::math::statistics::simple_ordinary_least_squares(log_parameters, log_errors).second;
  curve.converges = falls && std::abs(curve.rate - limit.rate) <= 0.1;
  return curve;
}

// Converging at another rate, or down to rounding, does not contradict a limit.
bool StaysAbove(const Curve& control, double error) {
  const std::vector<plot::Point>& points = control.points;
  const double last = points.back().y;
  return std::ranges::all_of(points, [](const plot::Point& p) { return std::isfinite(p.y); }) &&
         last > error && last >= 0.99 * points[points.size() - 2].y;
}

}  // namespace

Result Check(const Limit& limit) {
  const Curve curve = Measure(limit, limit.sequence);
  const plot::Point last = curve.points.back();
  Result result{
      .statement = limit.statement,
      .claim = limit.claim,
      .holds = curve.converges,
      .rate = curve.rate,
      .evidence = fmt::format("error {:.2g} at {} = {:.0e}", last.y, limit.parameter, last.x)};
  result.details["expected_rate"] = limit.rate;
  for (const plot::Point& point : curve.points)
    result.details["errors"].push_back({point.x, point.y});

  plot::Panel panel{limit.statement,
                    {limit.parameter, last.x / 2, curve.points.front().x * 2, true},
                    {"error", 1e300, 1e-300, true}};
  const auto draw = [&](const Curve& c, plot::Series::Style style, std::string label) {
    for (const plot::Point& point : c.points) {
      if (!(point.y > 0 && std::isfinite(point.y))) continue;
      panel.y.lower = std::min(panel.y.lower, point.y / 3);
      panel.y.upper = std::max(panel.y.upper, point.y * 3);
    }
    panel.series.push_back(
        {style, c.points, plot::Palette(3 * panel.series.size()), 1.5, std::move(label)});
  };
  draw(curve, plot::Series::Style::kLine,
       fmt::format("{}: rate {:.2f}", limit.sequence.description, curve.rate));
  for (const Sequence& control : limit.controls) {
    const Curve other = Measure(limit, control);
    result.controls.push_back(
        {control.description, StaysAbove(other, last.y), other.points.back().y});
    result.evidence += fmt::format("; {}: {:.3g}", control.description, other.points.back().y);
    draw(other, plot::Series::Style::kDashed, "control: " + control.description);
  }
  result.figure = {std::move(panel)};
  return result;
}

}  // namespace condop::verification
