#include "io/plot/scale.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <chrono>
#include <cmath>

#include "base/error.h"
#include "table/time.h"

namespace condop::plot {
namespace {

double RoundStep(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double ratio = least / power;
  return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

std::string PowerOfTen(double exponent) {
  constexpr std::array kDigits = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char c : std::to_string(std::lround(exponent)))
    text += c == '-' ? "⁻" : kDigits[c - '0'];
  return text;
}

// Whole powers of ten could leave a single label.
Ticks ShortLogTicks(const Scale& scale) {
  Ticks ticks{.title = scale.label};
  for (int decade = 0; decade < 4; ++decade) {
    for (const int digit : {1, 2, 5}) {
      const double value = digit * std::pow(10, std::floor(std::log10(scale.lower)) + decade);
      if (value < scale.lower || value > scale.upper || (scale.whole && value < 1)) continue;
      ticks.values.push_back(value);
      ticks.labels.push_back(fmt::format("{:g}", value));
    }
  }
  return ticks;
}

// Whole years or months, or else even steps from midnight.
Ticks TimeTicks(const Scale& scale, int most) {
  namespace chrono = std::chrono;
  constexpr double kDay = 86400;
  constexpr double kMonth = 30.436875 * kDay;
  const double least = (scale.upper - scale.lower) / most;
  Ticks ticks{.title = scale.label};
  const auto add = [&](double time, std::size_t letters) {
    if (time < scale.lower || time > scale.upper) return;
    ticks.values.push_back(time);
    ticks.labels.push_back(
        boost::replace_all_copy(table::FormatTime(time).substr(0, letters), "T", " "));
  };
  if (least <= 14 * kDay) {
    constexpr auto kSteps = std::to_array<double>(
        {1, 5, 15, 60, 300, 900, 3600, 10800, 21600, 43200, kDay, 2 * kDay, 7 * kDay, 14 * kDay});
    const double step = least < 1 ? RoundStep(least) : *std::ranges::lower_bound(kSteps, least);
    for (int k = 0; k <= most; ++k)
      add((std::ceil(scale.lower / step) + k) * step, std::string::npos);
    return ticks;
  }
  const int months = least > 6 * kMonth
                         ? 12 * static_cast<int>(std::max(1.0, RoundStep(least / kMonth / 12)))
                     : least > 3 * kMonth ? 6
                                          : static_cast<int>(std::ceil(least / kMonth));
  const int first = static_cast<int>(1970 * 12 + scale.lower / kMonth) / months * months;
  for (int k = 0; k <= most + 1; ++k) {
    const chrono::sys_days day((chrono::year(0) / 1 + chrono::months(first + k * months)) / 1);
    add(kDay * static_cast<double>(day.time_since_epoch().count()), months >= 12 ? 4 : 7);
  }
  return ticks;
}

}  // namespace

double Scale::Share(double value) const {
  return logarithmic ? std::log(value / lower) / std::log(upper / lower)
                     : (value - lower) / (upper - lower);
}

double Scale::At(double share) const {
  return logarithmic ? lower * std::pow(upper / lower, share) : std::lerp(lower, upper, share);
}

double Scale::Length() const { return logarithmic ? std::log10(upper / lower) : upper - lower; }

Ticks MakeTicks(const Scale& scale, int most) {
  const double lower = scale.logarithmic ? std::log10(scale.lower) : scale.lower;
  const double upper = scale.logarithmic ? std::log10(scale.upper) : scale.upper;
  Require(lower < upper && std::isfinite(upper - lower), "cannot draw an axis from {} to {}",
          scale.lower, scale.upper);
  if (!scale.names.empty()) {
    Ticks ticks{.title = scale.label};
    for (std::size_t k = 0; k < scale.names.size(); k += (scale.names.size() - 1) / most + 1) {
      ticks.values.push_back(static_cast<double>(k));
      ticks.labels.push_back(fmt::format("{:.14}", scale.names[k]));
    }
    return ticks;
  }
  if (scale.time) return TimeTicks(scale, most);
  if (scale.logarithmic && upper - lower < 2.5) return ShortLogTicks(scale);
  const double step =
      std::max(RoundStep((upper - lower) / most), scale.logarithmic || scale.whole ? 1.0 : 0.0);
  const double first = std::ceil(lower / step - 1e-9);

  Ticks ticks{.title = scale.label};
  // Labels of many digits would collide, and hide what changes along the axis.
  const double skipped = std::abs(first) > 1e5 ? first : 0;
  if (skipped != 0) {
    ticks.title += fmt::format(" {} {:.15g}", skipped > 0 ? "−" : "+", std::abs(skipped) * step);
  }
  const bool plain = step >= 1e-4 && step <= 1e5;
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9)));
  for (int k = 0; k <= most && (first + k) * step <= upper + 1e-9 * step; ++k) {
    const double position = (first + k) * step;
    const double shown = (first - skipped + k) * step + 0.0;
    std::string label =
        plain ? fmt::format("{:.{}f}", shown, decimals) : fmt::format("{:.7g}", shown);
    boost::replace_all(label, "-", "−");
    ticks.values.push_back(scale.logarithmic ? std::pow(10, position) : position);
    ticks.labels.push_back(scale.logarithmic ? PowerOfTen(position) : label);
  }
  return ticks;
}

}  // namespace condop::plot
