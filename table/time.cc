#include "table/time.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace condop::table {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t kNanoseconds = 1'000'000'000;

double Instant(std::int64_t seconds, std::int64_t nanoseconds) {
  return static_cast<double>(seconds) + static_cast<double>(nanoseconds) / kNanoseconds;
}

// Takes fields off the front of a text, and remembers any failure.
struct Scanner {
  std::string_view rest;
  bool good = true;

  [[nodiscard]] bool AtDigit() const { return !rest.empty() && rest[0] >= '0' && rest[0] <= '9'; }
  bool Skip(char c) {
    if (!rest.starts_with(c)) return false;
    rest.remove_prefix(1);
    return true;
  }
  int Digits(int count, int most) {
    int value = 0;
    for (; count > 0 && AtDigit(); --count, rest.remove_prefix(1))
      value = 10 * value + rest[0] - '0';
    good = good && count == 0 && value <= most;
    return value;
  }
  int DigitsAfter(char c, int most) {
    good = Skip(c) && good;
    return Digits(2, most);
  }
};

// In seconds east of UTC.
int ZoneOffset(Scanner& in) {
  in.Skip(' ');
  if (in.rest == "UTC") in.rest = {};
  if (in.rest.empty() || in.Skip('Z')) return 0;
  const int sign = in.Skip('-') ? -1 : 1;
  if (sign > 0) in.good = in.Skip('+') && in.good;
  const int hours = in.Digits(2, 23);
  return sign * (3600 * hours + (in.Skip(':') || in.AtDigit() ? 60 * in.Digits(2, 59) : 0));
}

}  // namespace

double Seconds(std::int64_t ticks, std::int64_t ticks_per_second) {
  const std::int64_t rest = (ticks % ticks_per_second + ticks_per_second) % ticks_per_second;
  return Instant(ticks / ticks_per_second - (ticks < 0 && rest > 0 ? 1 : 0),
                 rest * (kNanoseconds / ticks_per_second));
}

std::optional<double> ParseTime(std::string_view text) {
  if (text.size() < 10 || (text[4] != '-' && text[4] != '/')) return std::nullopt;
  Scanner in{text};
  const chrono::year year(in.Digits(4, 9999));
  const int month = in.DigitsAfter(text[4], 12);
  const chrono::year_month_day date = year / month / in.DigitsAfter(text[4], 31);
  if (!in.good || !date.ok()) return std::nullopt;
  std::int64_t seconds = chrono::sys_seconds(chrono::sys_days(date)).time_since_epoch().count();
  std::int64_t nanoseconds = 0;
  if (in.Skip('T') || in.Skip(' ')) {
    // Spreadsheets drop the hour's leading zero.
    seconds += 3600L * in.Digits(in.rest.find(':') == 1 ? 1 : 2, 24);
    seconds += 60L * in.DigitsAfter(':', 59);
    if (in.Skip(':')) seconds += in.Digits(2, 60);
    if (in.Skip('.') || in.Skip(',')) {
      for (std::int64_t unit = kNanoseconds / 10; in.AtDigit(); unit /= 10)
        nanoseconds += unit * in.Digits(1, 9);
    }
    seconds -= ZoneOffset(in);
  }
  return in.good && in.rest.empty() ? std::optional(Instant(seconds, nanoseconds)) : std::nullopt;
}

std::string FormatTime(double seconds) {
  // Within the years that the calendar's types hold.
  seconds = std::clamp(seconds, -9e11, 9e11);
  const chrono::sys_time<chrono::microseconds> time(
      chrono::microseconds(std::llround(std::floor(seconds)) * 1'000'000 +
                           std::llround((seconds - std::floor(seconds)) * 1e6)));
  const auto day = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss clock(time - day);
  std::string text = fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                                 unsigned{date.day()});
  if (time == day) return text;
  text += fmt::format("T{:02}:{:02}", clock.hours().count(), clock.minutes().count());
  const std::int64_t fraction = clock.subseconds().count();
  if (clock.seconds().count() != 0 || fraction != 0)
    text += fmt::format(":{:02}", clock.seconds().count());
  if (fraction != 0) text += fmt::format(".{:06}", fraction);
  return text;
}

std::string FormatDuration(double seconds) {
  for (const auto& [size, name] :
       {std::pair(31556952.0, "years"), {86400, "days"}, {3600, "hours"}, {60, "minutes"}}) {
    if (seconds >= 2 * size) return fmt::format("{:.3g} {}", seconds / size, name);
  }
  return fmt::format("{:.3g} seconds", seconds);
}

}  // namespace condop::table
