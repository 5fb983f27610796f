#pragma once

#include <string_view>

namespace condop {

inline constexpr std::string_view kVersion = "0.3.0";

}  // namespace condop
