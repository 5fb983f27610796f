// Typed columns from a delimited text file, in one step.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "io/csv/table_file.h"
#include "table/frame.h"

namespace condop::io {

using table::Column;
using table::Content;
using table::DropIncomplete;

struct TableOptions {
  std::vector<std::string> required;
  std::vector<std::string> optional;
  // Cells that mean "missing", beside the usual ones.
  std::vector<std::string> missing;
  std::map<std::string, Content> contents;  // By the names above; numbers by default.
  // Lists of names to use in place of `required`, if the file has them.
  std::vector<std::vector<std::string>> alternatives;
  // Whether ForEachRow will be called. A long pipe is then copied to a temporary file.
  bool revisit = false;
  char decimal = 0;  // As in table::Spelling.
};

class Table : public TableFile {
 public:
  // "-" reads standard input.
  Table(const std::filesystem::path& path, const TableOptions& options);

  // The required columns in order, then those of the optional ones that exist.
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] std::vector<Column> TakeColumns() && { return std::move(columns_); }
  [[nodiscard]] const table::Notes& notes() const { return notes_; }

 private:
  std::vector<Column> columns_;
  table::Notes notes_;
};

// The columns that FitOptions or a Schema name, for estimator::TableModel.
[[nodiscard]] table::Frame ReadFrame(const std::filesystem::path& path,
                                     const std::vector<std::string>& required,
                                     const std::vector<std::string>& optional = {});

}  // namespace condop::io
