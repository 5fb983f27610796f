// How a column is found by its name. Letter case and outer spaces do not matter.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace condop::table {

[[nodiscard]] bool SameName(std::string_view a, std::string_view b);

// An exact match wins. Refuses a choice of several.
[[nodiscard]] std::optional<std::size_t> FindColumn(std::span<const std::string> names,
                                                    std::string_view wanted);

// Likewise, but refuses a name that is absent, and lists those that are there.
std::size_t RequireColumn(std::span<const std::string> names, std::string_view wanted);

}  // namespace condop::table
