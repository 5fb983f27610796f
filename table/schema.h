// The columns that a fit was made from, by which it reads other tables.
#pragma once

#include <string>
#include <vector>

#include "table/frame.h"

namespace condop::table {

struct Schema {
  Field target;
  std::vector<Field> given;
  std::string weights;  // The column's name, if there is one.
  Spelling spelling;

  [[nodiscard]] std::vector<std::string> GivenNames() const;

  // The frame's givens, with this schema's types and levels, and then these columns of numbers.
  // `more` adds to the spelling.
  [[nodiscard]] std::vector<Column> Read(Frame frame, const std::vector<std::string>& numbers,
                                         const Spelling& more, Notes& notes) const;
};

}  // namespace condop::table
