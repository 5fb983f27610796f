#include "base/number.h"

#include <fast_float/fast_float.h>

namespace condop {

std::optional<double> ParseNumber(std::string_view text, char decimal_mark) {
  using Format = fast_float::chars_format;
  constexpr std::string_view kMinus = "\u2212";
  if (text.starts_with(kMinus) && text.find_first_of("+-") != kMinus.size()) {
    text.remove_prefix(kMinus.size());
    const auto size = text.starts_with(kMinus) ? std::nullopt : ParseNumber(text, decimal_mark);
    return size ? std::optional(-*size) : std::nullopt;
  }
  double value = 0;
  const auto [end, error] = fast_float::from_chars_advanced(
      text.data(), text.data() + text.size(), value,
      fast_float::parse_options(Format::general | Format::allow_leading_plus, decimal_mark));
  // Out of range, the value is already the nearest one: zero or infinity.
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string_view Trim(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\u00a0"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

}  // namespace condop
