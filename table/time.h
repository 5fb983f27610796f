// Dates and times, as seconds since 1970-01-01 in UTC.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace condop::table {

// The same instant gives the same number, whatever the unit of its ticks.
[[nodiscard]] double Seconds(std::int64_t ticks, std::int64_t ticks_per_second);

// ISO 8601: YYYY-MM-DD, then perhaps hh:mm[:ss[.fff]] after a T or a space, then perhaps Z or an
// offset. Without one, the time is taken as UTC.
[[nodiscard]] std::optional<double> ParseTime(std::string_view text);

// The shortest of those forms that keeps the microseconds.
[[nodiscard]] std::string FormatTime(double seconds);

// Roughly, as in "3.5 days".
[[nodiscard]] std::string FormatDuration(double seconds);

}  // namespace condop::table
