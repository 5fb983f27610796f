#include "io/table.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "io/file.h"
#include "io/number.h"

namespace condop::io {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

std::string_view CheckedText(std::string_view text) {
  Require(text.substr(0, 4096).find('\0') == std::string_view::npos,
          "this is not UTF-8 text (it may be UTF-16, a workbook or an archive); save it as CSV in "
          "UTF-8");
  constexpr std::string_view kByteOrderMark = "\ufeff";
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

// Whether the comma, as in 1,234, could equally separate thousands.
bool CouldBeThousands(std::string_view cell) {
  cell.remove_prefix(cell.find_first_of("0123456789,"));
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0' &&
         cell.find_first_of("eE") == std::string_view::npos;
}

// Reads cells, and remembers enough to refuse decimal marks that leave room for doubt.
class CellReader {
 public:
  explicit CellReader(const TableOptions& options) : missing_(options.missing) {
    for (const std::string& text : missing_) {
      if (const auto number = ParseNumber(text)) missing_numbers_.push_back(*number);
    }
  }

  double Read(std::string_view cell, const Column& column, std::int64_t line) {
    const auto place = [&] {
      return fmt::format("line {}, column {:?}: {:.60?}", line, column.name, cell);
    };
    std::optional<double> value = ParseNumber(cell);
    if (!value) value = ParseNumber(cell = Trim(cell));
    const bool comma = !value;
    if (comma) value = ParseNumber(cell, ',');

    if (value ? std::ranges::count(missing_numbers_, *value) > 0
              : cell.empty() || boost::iequals(cell, "NA") ||
                    std::ranges::count(missing_, cell) > 0) {
      return kMissing;
    }
    if (!value) {
      Refuse("{} is not a number; correct it or, if it marks a missing value, pass it to --missing",
             place());
    }
    if (std::isinf(*value))
      Refuse("{} is not finite; correct it, or pass it to --missing", place());
    if (comma) {
      if (first_comma_.empty()) first_comma_ = place();
      clearly_decimal_ = clearly_decimal_ || !CouldBeThousands(cell);
    } else if (first_point_.empty() && cell.find('.') != std::string_view::npos) {
      first_point_ = place();
    }
    return *value;
  }

  void CheckMarks(char separator) const {
    if (first_comma_.empty()) return;
    Require(first_point_.empty(),
            "{} has a comma, but {} has a point; use one decimal mark, and no thousands separators",
            first_comma_, first_point_);
    // Semicolons are the separator of the locales that write decimal commas.
    Require(clearly_decimal_ || separator == ';',
            "{} may have a decimal comma or a thousands separator; save the file with decimal "
            "points and no thousands separators",
            first_comma_);
  }

 private:
  const std::vector<std::string>& missing_;
  std::vector<double> missing_numbers_;
  std::string first_comma_;
  std::string first_point_;
  bool clearly_decimal_ = false;
};

}  // namespace

Table::Table(const std::filesystem::path& path, const TableOptions& options)
    : name_(DisplayName(path)),
      text_(std::make_unique<std::string>(ReadFile(path))),
      header_(Naming(name_, [&] { return FindHeader(CheckedText(*text_), options.required); })) {
  Naming(name_, [&] { ReadColumns(options); });
}

void Table::ReadColumns(const TableOptions& options) {
  for (const bool required : {true, false}) {
    for (const std::string& wanted : required ? options.required : options.optional) {
      const std::optional<std::size_t> index = FindColumn(header(), wanted);
      if (!index) continue;
      const bool taken = std::ranges::count(columns_, *index, &Column::index) > 0;
      Require(!(taken && required), "the column {:?} is asked for twice", header()[*index]);
      if (!taken) columns_.push_back({header()[*index], *index, {}});
    }
  }
  CellReader reader(options);
  ForEachRow([&](std::span<const std::string_view> cells, std::int64_t line) {
    for (Column& column : columns_) {
      column.values.push_back(reader.Read(cells[column.index], column, line));
    }
  });
  reader.CheckMarks(header_.separator);
}

void Table::ForEachRow(
    const std::function<void(std::span<const std::string_view>, std::int64_t)>& visit) const {
  const std::size_t width = header().size();
  const std::string_view nothing;
  std::int64_t empty_lines = 0;
  for (RecordReader reader = header_.rows.Rest(); reader.Next();) {
    const auto cells = reader.cells();
    Require(!reader.malformed(), "line {}: a quoted cell does not end at a closing quote",
            reader.line());
    if (cells.size() < std::max<std::size_t>(width, 2) && reader.blank()) {
      ++empty_lines;
      continue;
    }
    // With one column, an empty line above a value is how a spreadsheet saves an empty cell.
    for (; width == 1 && empty_lines > 0; --empty_lines) {
      visit({&nothing, 1}, reader.line() - empty_lines);
    }
    if (cells.size() < width ||
        !std::ranges::all_of(cells.subspan(width), &std::string_view::empty)) {
      Refuse(
          "line {} has {} cells, but the header has {}; give every column a name and every row "
          "all its cells, and quote cells that hold the separator",
          reader.line(), cells.size(), width);
    }
    visit(cells.first(width), reader.line());
  }
}

}  // namespace condop::io
