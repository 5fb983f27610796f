// Finds a table's header. It is the first line that holds the columns the user named, above a
// row of data. That settles the separator too, and passes over any title.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv/csv.h"

namespace condop::io {

inline constexpr int kMaxTitleLines = 1000;
inline constexpr std::size_t kMaxHeaderBytes = 16 << 20;

struct TableHeader {
  std::vector<std::string> names;
  char separator;
  RecordReader rows;  // Of the text below the header.
  // Whether the rows start with a name that the header has no cell for. `names` then starts with
  // "".
  bool row_names = false;
};

// Refuses a text without such a line, and lists the columns that it seems to have.
[[nodiscard]] TableHeader FindHeader(std::string_view text, std::span<const std::string> required);

}  // namespace condop::io
