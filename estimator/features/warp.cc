#include "estimator/features/warp.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace condop::estimator {
namespace {

// Relative differences below this are the noise of decimal arithmetic.
constexpr double kNoise = 1e-14;
// How far, in asinh units, the range may reach past the outer quantiles.
constexpr double kFence = 4;
// Tails are followed until they have fallen by e to this power.
constexpr double kTailLengths = 20;

double Share(std::span<const double> sorted, double level) {
  return sorted[std::lround(level * static_cast<double>(sorted.size() - 1))];
}

std::vector<double> Distinct(std::span<const double> sorted) {
  std::vector<double> distinct;
  for (const double value : sorted) {
    if (distinct.empty() || value - distinct.back() > kNoise * std::abs(value)) {
      distinct.push_back(value);
    }
  }
  return distinct;
}

// The lower quartile of the gaps: the step of a lattice, and negligible for continuous values.
double Resolution(const std::vector<double>& distinct) {
  if (distinct.size() == 1) return distinct[0] == 0 ? 1 : std::abs(distinct[0]);
  std::vector<double> gaps(distinct.size());
  std::adjacent_difference(distinct.begin(), distinct.end(), gaps.begin());
  const auto quartile = gaps.begin() + 1 + (std::ssize(gaps) - 1) / 4;
  std::nth_element(gaps.begin() + 1, quartile, gaps.end());
  return *quartile;
}

struct Point {
  double x;
  double value;
  double slope;
};

class Formula {
 public:
  Formula(std::span<const double> sorted, const Reading& reading) : bounds_(reading.bounds) {
    const std::vector<double> distinct = Distinct(sorted);
    const bool known = reading.labels > 0 || (distinct.size() == 1 && reading.least_resolution > 0);
    resolution_ = std::max(reading.least_resolution, known ? 0 : Resolution(distinct));
    centre_ = std::midpoint(distinct[(distinct.size() - 1) / 2], distinct[distinct.size() / 2]);
    scale_ = std::max(resolution_, Spread(distinct, 0.75) - Spread(distinct, 0.25));
    resolution_ = std::max(resolution_, kNoise * scale_);

    const auto rows = static_cast<double>(sorted.size());
    const double outer = std::max(0.002, std::min(0.25, 1.5 / rows));
    const auto fenced = [&](double extreme, double level, double side) {
      const double fence = Asinh(Share(sorted, level)) + side * kFence;
      return side * Asinh(extreme) <= side * fence ? extreme : centre_ + scale_ * std::sinh(fence);
    };
    range_ = {fenced(sorted.front(), outer, -1) - resolution_ / 2,
              fenced(sorted.back(), 1 - outer, 1) + resolution_ / 2};
    if (reading.labels > 0) range_ = bounds_;
    padding_ = (Asinh(range_.upper) - Asinh(range_.lower)) * (0.05 + 0.8 / std::sqrt(rows));

    // Few rows get few steps, since each width is estimated from the rows around it.
    const int steps = static_cast<int>(std::clamp(rows / 20, 1.0, 12.0));
    for (int k = 0; k < steps; ++k) {
      const auto at = [&](double offset) { return Spread(sorted, (k + offset) / steps); };
      const double width = (steps == 1 ? 0.25 : 0.6) * (at(0.9) - at(0.1));
      const double widest = TailLength(at(0.5)) * 2;
      steps_.push_back({at(0.5), std::max(std::min(width, widest), resolution_ / 4)});
    }
    step_share_ = 0.5 / steps;
    // Without their mirror images the steps' density would sag towards a bound.
    for (int k = 0; k < steps && reading.labels == 0; ++k) {
      for (const double bound : {bounds_.lower, bounds_.upper}) {
        const auto [position, width] = steps_[k];
        if (std::abs(position - bound) < 10 * width)
          steps_.push_back({2 * bound - position, width});
      }
    }
  }

  [[nodiscard]] Point At(double x) const {
    const double inside = std::clamp(x, range_.lower, range_.upper);
    const double decay = x == inside ? 1 : std::exp(-std::abs(x - inside) / TailLength(inside));
    const double lowest = Asinh(range_.lower) - padding_;
    const double span = Asinh(range_.upper) + padding_ - lowest;
    const double tail = std::copysign(padding_ * (1 - decay), x - inside);
    Point point{x, (Asinh(inside) + tail - lowest) / span / 2,
                decay * padding_ / TailLength(inside) / span / 2};

    for (const auto& [position, width] : steps_) {
      const double e = std::exp(-std::min(std::abs(x - position) / width, 200.0));
      point.value += step_share_ * (x < position ? e : 1) / (1 + e);
      point.slope += step_share_ * e / ((1 + e) * (1 + e) * width);
    }
    return point;
  }

  [[nodiscard]] operators::Interval Support() const {
    return {std::max(bounds_.lower, range_.lower - kTailLengths * TailLength(range_.lower)),
            std::min(bounds_.upper, range_.upper + kTailLengths * TailLength(range_.upper))};
  }
  [[nodiscard]] double resolution() const { return resolution_; }
  [[nodiscard]] operators::Interval range() const { return range_; }

 private:
  struct Step {
    double position;
    double width;
  };

  [[nodiscard]] double Asinh(double x) const { return std::asinh((x - centre_) / scale_); }

  // Makes the slope continuous where a tail starts.
  [[nodiscard]] double TailLength(double x) const {
    return padding_ * std::hypot(scale_, x - centre_);
  }

  // A quantile of the values, with each run of ties spread evenly over the resolution.
  [[nodiscard]] double Spread(std::span<const double> sorted, double level) const {
    const double position = level * static_cast<double>(sorted.size() - 1);
    const auto spread = [&](std::size_t i) {
      const auto ties = std::ranges::equal_range(sorted, sorted[i]);
      const auto rank = static_cast<double>(&sorted[i] - ties.data());
      return sorted[i] + resolution_ * ((rank + 0.5) / static_cast<double>(ties.size()) - 0.5);
    };
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(spread(below), spread(std::min(below + 1, sorted.size() - 1)),
                     position - static_cast<double>(below));
  }

  operators::Interval bounds_;
  double resolution_ = 0;
  double centre_ = 0;
  double scale_ = 1;
  double padding_ = 0;
  double step_share_ = 0;
  operators::Interval range_;
  std::vector<Step> steps_;
};

}  // namespace

Warp FitWarp(std::span<const double> sorted, Reading reading, int pieces) {
  if (reading.labels > 0) reading = {{-0.5, reading.labels - 0.5}, 1, reading.labels};
  const Formula formula(sorted, reading);
  // Halves each piece until it is short in u, and the trapezoid rule gets its mass right.
  // Half of a coarse reference's pieces would otherwise lie in its far tails.
  const double negligible = pieces < 256 ? 1e-6 : 1e-10;
  std::vector<Point> pending = {formula.At(formula.Support().upper)};
  Point last = formula.At(formula.Support().lower);
  std::vector<double> nodes = {last.x};
  std::vector<double> slopes = {last.slope};
  while (!pending.empty()) {
    const Point next = pending.back();
    const double mass = next.value - last.value;
    const double error = std::abs((next.x - last.x) * (next.slope + last.slope) / 2 - mass);
    const double middle = std::midpoint(last.x, next.x);
    if ((mass > 1.0 / pieces || error > 0.01 * mass + negligible) && middle > last.x &&
        middle < next.x) {
      pending.push_back(formula.At(middle));
      continue;
    }
    last = next;
    pending.pop_back();
    nodes.push_back(last.x);
    slopes.push_back(last.slope);
  }
  return {{std::move(nodes), std::move(slopes)},
          formula.resolution(),
          formula.range(),
          reading.labels > 0,
          reading.standardised};
}

}  // namespace condop::estimator
