// Aligned columns for a terminal.
#pragma once

#include <string>
#include <vector>

namespace condop::io {

// The first row is the header. Columns that hold only numbers are aligned to the right.
[[nodiscard]] std::string AlignColumns(const std::vector<std::vector<std::string>>& rows);

}  // namespace condop::io
