// A delimited text file, as people and spreadsheets save it. It is read in pieces, so memory
// follows the columns that are asked for.
// docs/reference/formats.md lists what is accepted. Every refusal names the file, and the line if
// any.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv/table_header.h"
#include "io/file.h"
#include "table/frame.h"

namespace condop::io {

inline constexpr std::size_t kMaxRowBytes = 16 << 20;

class TableFile {
 public:
  using Visit = std::function<void(std::span<const std::string_view> cells, std::int64_t line)>;

  // Finds the header by the first list of names that the file has, and refuses by the last.
  // "-" is standard input. With `revisit` the rows can be read again, and a long pipe is copied to
  // a temporary file.
  TableFile(const std::filesystem::path& path, const std::vector<std::vector<std::string>>& choices,
            bool revisit = false);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& header() const { return names_; }
  // The list of names that it has.
  [[nodiscard]] const std::vector<std::string>& required() const { return required_; }
  // Whether each row starts with a name that the header has no cell for, as R writes tables.
  // The header here then starts with an empty name.
  [[nodiscard]] bool row_names() const { return row_names_; }

  // The required columns, and those of `optional` that exist.
  [[nodiscard]] table::Frame Read(const std::vector<std::string>& optional = {}) const;

  // Likewise, but with no values, and so in bounded memory. The columns keep what they learned of
  // the cells, so any rows that are added to a copy are read as the whole file would be.
  [[nodiscard]] table::Frame Survey(const std::vector<std::string>& optional) const;

  // Every column. Refuses more than `most`.
  [[nodiscard]] table::Frame ReadAll(std::size_t most) const;

  // With a cell for each name in the header. Refuses a file whose size changes between passes.
  void ForEachRow(const Visit& visit) const;

 private:
  [[nodiscard]] std::vector<std::size_t> Indices(const std::vector<std::string>& optional) const;
  [[nodiscard]] table::Frame ReadAt(const std::vector<std::size_t>& indices,
                                    bool keep_values = true) const;
  void ForEachRecord(const std::function<void(const RecordReader&)>& visit) const;

  std::string name_;
  mutable InputFile file_;
  mutable std::optional<std::int64_t> bytes_;  // That the first pass over the rows read.
  std::string head_;                           // The start of the file, which holds the header.
  bool longer_ = false;                        // Whether more follows it.
  std::vector<std::string> names_;
  std::vector<std::string> required_;
  char separator_ = ',';
  bool row_names_ = false;
  std::size_t first_byte_ = 0;  // Of the rows.
  std::int64_t first_line_ = 0;
};

}  // namespace condop::io
