// Delimited text, by RFC 4180 with any separator and any line ending.
#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace condop::io {

// As separators: any run of spaces and tabs, and none at all.
inline constexpr char kBlanks = ' ';
inline constexpr char kOneColumn = '\n';

class RecordReader {
 public:
  // `text` must outlive the reader, and starts on line `line`.
  RecordReader(std::string_view text, char separator, std::int64_t line = 1);

  // Moves to the next record; false at the end. An empty line is a record of one empty cell.
  bool Next();

  // Unquoted, and without the spaces around them. Valid until the next call of Next().
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
  [[nodiscard]] bool blank() const;
  // A quote never closed, or text followed its closing.
  [[nodiscard]] bool malformed() const { return malformed_; }
  [[nodiscard]] bool starts_with_quote() const { return starts_with_quote_; }
  // Where the record starts.
  [[nodiscard]] std::int64_t line() const { return line_; }
  // The text that follows the record, and the line on which it starts.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] std::int64_t next_line() const { return next_line_; }
  // A reader of the records that follow.
  [[nodiscard]] RecordReader Rest() const { return {rest_, separator_, next_line_}; }

 private:
  [[nodiscard]] bool IsPadding(char c) const;
  [[nodiscard]] bool EndsCell(char c) const;
  void SkipPadding();
  std::string_view Quoted();

  std::string_view rest_;
  char separator_;
  std::int64_t line_;
  std::int64_t next_line_;
  bool malformed_ = false;
  bool starts_with_quote_ = false;
  std::vector<std::string_view> cells_;
  std::list<std::string> unescaped_;
};

// Builds comma-separated text.
class CsvWriter {
 public:
  // Text that a spreadsheet would run as a formula gets a leading apostrophe.
  void Text(std::string_view text);
  // With the fewest digits that read back exactly. NaN is an empty cell.
  void Number(double value);
  void EndRow();

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void Separate();

  std::string text_;
  bool row_started_ = false;
};

// Without the apostrophe that CsvWriter::Text would have added.
[[nodiscard]] std::string_view Unescaped(std::string_view cell);

// The header line. Refuses a name that appears twice, unless it is empty.
[[nodiscard]] std::string CsvHeader(std::span<const std::string> names);

}  // namespace condop::io
