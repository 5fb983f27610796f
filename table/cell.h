// What the text of one cell could mean. Its column decides: see raw_column.h.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace condop::table {

struct Cell {
  enum class Form : std::uint8_t {
    kEmpty,        // Or NaN. Missing in any column.
    kMissingWord,  // NA, NULL and the like: missing among numbers, and a level among words.
    kWord,
    kTime,
    kNumber,
  };

  Form form = Form::kWord;
  double value = 0;
  char decimal = 0;  // The decimal mark that the number shows or implies, if any.
  // Whether that mark could separate thousands instead, as in 1.195. `value` takes it as decimal.
  bool ambiguous = false;
  std::string_view unit;  // A currency's sign, or %.
};

// Numbers may be as spreadsheets save them: -$1,317.44, 1.180,28 €, (5), 12% or TRUE.
// `text` has no outer spaces.
[[nodiscard]] Cell ParseCell(std::string_view text);

// The value of an ambiguous cell, if its mark separates thousands.
[[nodiscard]] double AsThousands(double value);

// The shortest text that reads back as the number. A whole one has all its digits and no point.
[[nodiscard]] std::string Spell(double value);

[[nodiscard]] bool IsUtf8(std::string_view text);

}  // namespace condop::table
