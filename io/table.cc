#include "io/table.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "io/terminal/progress.h"

namespace condop::io {
namespace {

constexpr std::size_t kPieceBytes = 1 << 20;
constexpr std::size_t kProgressBytes = 64 << 20;

std::string_view CheckedText(std::string_view text) {
  Require(text.substr(0, 4096).find('\0') == std::string_view::npos,
          "this is not UTF-8 text (it may be UTF-16, a workbook or an archive); save it as CSV in "
          "UTF-8");
  constexpr std::string_view kByteOrderMark = "\ufeff";
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

TableHeader ChooseHeader(std::string_view text, const TableOptions& options, std::size_t& choice) {
  for (choice = 0; choice < options.alternatives.size(); ++choice) {
    try {
      return FindHeader(text, options.alternatives[choice]);
    } catch (const std::invalid_argument&) {
      continue;
    }
  }
  return FindHeader(text, options.required);
}

}  // namespace

Table::Table(const std::filesystem::path& path, const TableOptions& options)
    : name_(DisplayName(path)), file_(path) {
  if (options.revisit && !file_.size()) {
    head_ = file_.ReadRest();
  } else {
    longer_ = file_.AppendTo(head_, kMaxHeaderBytes + kPieceBytes);
  }
  WithContext(name_, [&] {
    std::size_t choice = 0;
    TableHeader header = ChooseHeader(CheckedText(head_), options, choice);
    names_ = std::move(header.names);
    separator_ = header.separator;
    first_byte_ = head_.size() - header.rows.rest().size();
    first_line_ = header.rows.next_line();
    ReadColumns(
        choice < options.alternatives.size() ? options.alternatives[choice] : options.required,
        options);
  });
}

void Table::ReadColumns(const std::vector<std::string>& names, const TableOptions& options) {
  std::vector<Column> columns;
  std::vector<Content> contents;
  for (const bool required : {true, false}) {
    for (const std::string& wanted : required ? names : options.optional) {
      const std::optional<std::size_t> index = FindColumn(names_, wanted);
      if (!index) continue;
      const bool taken = std::ranges::count(columns, *index, &Column::index) > 0;
      Require(!(taken && required), "the column {:?} is asked for twice", names_[*index]);
      if (taken) continue;
      columns.push_back({names_[*index], *index});
      contents.push_back(options.contents.contains(wanted) ? options.contents.at(wanted)
                                                           : Content::kNumbers);
    }
  }
  CellReader reader(std::move(columns), contents, options.missing);
  ForEachRow([&](std::span<const std::string_view> cells, std::int64_t line) {
    reader.Read(cells, line);
  });
  columns_ = std::move(reader).Finish(separator_);
}

void Table::ForEachRecord(const std::function<void(const RecordReader&)>& visit) const {
  if (longer_ && file_.size()) file_.Seek(head_.size());
  std::optional<Progress> progress;
  const auto megabytes = static_cast<std::int64_t>(file_.size().value_or(0) >> 20);
  if (columns_.empty() && file_.size() >= kProgressBytes) progress.emplace(megabytes, 0);

  std::string piece;
  std::string_view text = std::string_view(head_).substr(first_byte_);
  std::int64_t line = first_line_;
  auto read = static_cast<std::int64_t>(head_.size());
  for (bool more = longer_;;) {
    // A record that reaches the end of a piece may go on in the next.
    for (RecordReader reader(text, separator_, line);
         reader.Next() && !(more && reader.rest().empty());) {
      visit(reader);
      text = reader.rest();
      line = reader.next_line();
    }
    if (!more) return;
    Require(text.size() <= kMaxRowBytes,
            "line {}: the row is over {} MiB; a quoted cell may lack its closing quote", line,
            kMaxRowBytes >> 20);
    piece = std::string(text);
    more = file_.AppendTo(piece, kPieceBytes);
    read += std::ssize(piece) - std::ssize(text);
    text = piece;
    if (progress)
      progress->Update(more ? std::min(megabytes - 1, read >> 20) : megabytes,
                       "MiB read of " + name_);
  }
}

void Table::ForEachRow(
    const std::function<void(std::span<const std::string_view>, std::int64_t)>& visit) const {
  const std::size_t width = header().size();
  const std::string_view nothing;
  std::int64_t empty_lines = 0;
  ForEachRecord([&](const RecordReader& reader) {
    const auto cells = reader.cells();
    Require(!reader.malformed(), "line {}: a quoted cell does not end at a closing quote",
            reader.line());
    if (cells.size() < std::max<std::size_t>(width, 2) && reader.blank()) {
      ++empty_lines;
      return;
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
  });
}

std::size_t DropIncomplete(std::vector<Column>& columns) {
  const std::size_t rows = columns[0].values.size();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    if (std::ranges::any_of(columns, [&](const Column& c) { return std::isnan(c.values[i]); }))
      continue;
    for (Column& column : columns) column.values[kept] = column.values[i];
    ++kept;
  }
  for (Column& column : columns) column.values.resize(kept);
  return rows - kept;
}

}  // namespace condop::io
