// Columns of a delimited text file, as people and spreadsheets save it. The file is read in pieces,
// so memory follows the columns that are asked for.
// docs/formats.md lists what is accepted. Every refusal names the file, and the line if any.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/cell_reader.h"
#include "io/csv/table_header.h"
#include "io/file.h"

namespace condop::io {

inline constexpr std::size_t kMaxRowBytes = 16 << 20;

struct TableOptions {
  std::vector<std::string> required;
  std::vector<std::string> optional;
  // Cells that mean "missing", beside empty ones, NA and NaN.
  std::vector<std::string> missing;
  std::map<std::string, Content> contents;  // By the names above; numbers by default.
  // Lists of names to use in place of `required`, if the file has them.
  std::vector<std::vector<std::string>> alternatives;
  // Whether ForEachRow will be called. A pipe must then be held in memory.
  bool revisit = false;
};

class Table {
 public:
  // "-" reads standard input.
  Table(const std::filesystem::path& path, const TableOptions& options);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& header() const { return names_; }
  // The required columns in order, then those of the optional ones that exist.
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] std::vector<Column> TakeColumns() && { return std::move(columns_); }

  // Calls visit(cells, line) for each row, with a cell for each name in the header.
  void ForEachRow(
      const std::function<void(std::span<const std::string_view>, std::int64_t)>& visit) const;

 private:
  void ReadColumns(const std::vector<std::string>& names, const TableOptions& options);
  void ForEachRecord(const std::function<void(const RecordReader&)>& visit) const;

  std::string name_;
  mutable InputFile file_;
  std::string head_;     // The start of the file, which holds the header.
  bool longer_ = false;  // Whether more follows it.
  std::vector<std::string> names_;
  char separator_ = ',';
  std::size_t first_byte_ = 0;  // Of the rows.
  std::int64_t first_line_ = 0;
  std::vector<Column> columns_;
};

// Removes the rows in which any column is missing, and returns how many they were.
std::size_t DropIncomplete(std::vector<Column>& columns);

}  // namespace condop::io
