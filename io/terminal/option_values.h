// The values of command-line options. Each refusal names its option.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace condop::io {

// Finite numbers, separated by commas.
[[nodiscard]] std::vector<double> Numbers(std::string_view option, std::string_view text);

// Words separated by commas. One that holds a comma is written in double quotes.
[[nodiscard]] std::vector<std::string> Words(std::string_view text);

// LO,HI with LO below HI.
[[nodiscard]] std::pair<double, double> Range(std::string_view option, std::string_view text);

// Likewise, but either may be infinite.
[[nodiscard]] std::pair<double, double> Bounds(std::string_view option, std::string_view text);

[[nodiscard]] std::uint64_t WholeNumber(std::string_view option, std::string_view text,
                                        std::uint64_t lowest, std::uint64_t highest);

}  // namespace condop::io
