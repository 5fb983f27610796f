// Numbers as people write them.
#pragma once

#include <optional>
#include <string_view>

namespace condop {

// All of `text` as a number, which may be infinite or NaN, whatever the locale.
[[nodiscard]] std::optional<double> ParseNumber(std::string_view text, char decimal_mark = '.');

// Without the spaces, tabs and no-break spaces at either end.
[[nodiscard]] std::string_view Trim(std::string_view text);

}  // namespace condop
