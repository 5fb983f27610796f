#include "io/terminal/text_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/number.h"

namespace condop::io {

std::string AlignColumns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t c = 0; c < rows.front().size(); ++c) {
    std::ptrdiff_t width = 0;
    bool numeric = true;
    for (const auto& row : rows) {
      const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
      width = std::max(width, std::ranges::count_if(row[c], starts_character));
      numeric = numeric && (&row == rows.data() || row[c].empty() || ParseNumber(row[c]));
    }
    for (std::size_t r = 0; r < rows.size(); ++r) {
      lines[r] += numeric ? fmt::format("{:>{}}  ", rows[r][c], width)
                          : fmt::format("{:<{}}  ", rows[r][c], width);
    }
  }
  std::string text;
  for (const std::string& line : lines)
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

}  // namespace condop::io
