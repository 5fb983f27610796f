// Turns a table's cells into numbers, or into the levels of a column of text.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace condop::io {

inline constexpr std::size_t kMaxTexts = 10'000;

enum class Content : std::uint8_t {
  kNumbers,
  kText,
  kEither,  // Text if none of the cells is a number.
};

struct Column {
  std::string name;  // As the file spells it.
  std::size_t index = 0;
  std::vector<double> values;  // One for each row; NaN where it is missing.
  // Of a column of text, whose values are then indices into these. They are sorted.
  std::vector<std::string> levels;
};

// Remembers enough to refuse decimal marks that leave room for doubt.
class CellReader {
 public:
  // `missing` are the cells that mean so, beside empty ones, NA and NaN.
  CellReader(std::vector<Column> columns, const std::vector<Content>& contents,
             std::vector<std::string> missing);

  // Appends a row. There is a cell for each column of the file.
  void Read(std::span<const std::string_view> cells, std::int64_t line);

  [[nodiscard]] std::vector<Column> Finish(char separator) &&;

 private:
  struct State {
    Content content;
    std::map<std::string, int, std::less<>> texts;  // Numbered as they appear.
    std::string first_text;                         // Its place.
  };

  double Read(std::string_view cell, const Column& column, State& state, std::int64_t line);

  std::vector<Column> columns_;
  std::vector<State> states_;
  std::vector<std::string> missing_;
  std::vector<double> missing_numbers_;
  std::string first_comma_;
  std::string first_point_;
  bool clearly_decimal_ = false;
};

}  // namespace condop::io
