// A typed column, and what a fit remembers of one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace condop::table {

enum class Kind : std::uint8_t {
  kNumber,
  kTime,      // Values are those of time.h.
  kCategory,  // Values index the levels.
};

// The value of a level that a category lacks.
inline constexpr double kNewLevel = -1;

struct Field {
  std::string name;  // As the table spells it.
  Kind kind = Kind::kNumber;
  std::vector<std::string> levels;
  char decimal = 0;  // The decimal mark of its cells, if some were more than plain numbers.

  // A number with so many digits, a date, or a level's name.
  [[nodiscard]] std::string Show(double value, int digits = 15) const;
};

struct Column : Field {
  std::vector<double> values;  // One for each row; NaN where it is missing.
  std::size_t index = 0;       // Its place in the table.

  [[nodiscard]] const Field& field() const { return *this; }
};

void KeepRows(std::vector<Column>& columns, const std::vector<bool>& keep);

// Removes the rows in which any column is missing, and returns how many they were.
std::size_t DropIncomplete(std::vector<Column>& columns);

void DropUnusedLevels(Column& column);

}  // namespace condop::table
