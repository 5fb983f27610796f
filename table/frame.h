// Named columns of any origin, and the rules that give them their types. docs/reference/formats.md
// states those rules for users.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/column.h"
#include "table/raw_column.h"

namespace condop::table {

// Where a frame came from. It changes the words of messages, and how 1.195 and 1,195 are read.
struct Origin {
  enum class Kind : std::uint8_t { kMemory, kFile, kOption };

  std::string name;  // Of its file or its option.
  Kind kind = Kind::kMemory;
  bool semicolons = false;  // They separate cells where commas are decimal marks.

  // line 4, column "x": "4kg"
  [[nodiscard]] std::string Place(std::string_view column, const RawColumn::Text& cell) const;
  // missing= for a frame in memory, and else --missing.
  [[nodiscard]] std::string Option(std::string_view option) const;
};

struct Frame {
  std::vector<RawColumn> columns;
  Origin origin;

  [[nodiscard]] std::vector<std::string> Names() const;
};

// What the user says of the cells.
struct Spelling {
  std::vector<std::string> missing;  // Beside the usual ones.
  char decimal = 0;                  // '.' or ',', for cells that could mean thousands.
};

// ".", "," or, for none, "".
[[nodiscard]] char DecimalNamed(std::string_view name);

enum class Content : std::uint8_t {
  kNumbers,
  kText,
  kEither,  // Numbers, times or a category, as the cells show.
  kTimes,
};

struct Request {
  std::string name;
  Content content = Content::kNumbers;
  char usual_decimal = 0;  // That of this column in another table.
};

// What was assumed or left out, for the user to read.
struct Note {
  std::string text;
  bool warning = false;  // Whether it may well not be what the user meant.
};
using Notes = std::vector<Note>;

// One column for each request, in order. Levels are sorted, numbers first. Refuses absent columns,
// columns of different lengths, and cells that are wrong or leave room for doubt.
[[nodiscard]] std::vector<Column> TakeColumns(Frame frame, std::span<const Request> requests,
                                              const Spelling& spelling, Notes& notes);

}  // namespace condop::table
