// Numeric columns of a delimited text file, as people and spreadsheets save it.
// docs/formats.md lists what is accepted. Every refusal names the file, and the line if any.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/table_header.h"

namespace condop::io {

struct TableOptions {
  std::vector<std::string> required;
  std::vector<std::string> optional;
  // Cells that mean "missing", beside empty ones, NA and NaN.
  std::vector<std::string> missing;
};

struct Column {
  std::string name;  // As the file spells it.
  std::size_t index = 0;
  std::vector<double> values;  // One for each row; NaN where it is missing.
};

class Table {
 public:
  // "-" reads standard input.
  Table(const std::filesystem::path& path, const TableOptions& options);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& header() const { return header_.names; }
  // The required columns in order, then those of the optional ones that exist.
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] std::vector<Column> TakeColumns() && { return std::move(columns_); }

  // Calls visit(cells, line) for each row, with a cell for each name in the header.
  void ForEachRow(
      const std::function<void(std::span<const std::string_view>, std::int64_t)>& visit) const;

 private:
  void ReadColumns(const TableOptions& options);

  std::string name_;
  std::unique_ptr<const std::string> text_;  // Stays in place when the table moves.
  TableHeader header_;
  std::vector<Column> columns_;
};

}  // namespace condop::io
