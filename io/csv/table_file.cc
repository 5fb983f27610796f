#include "io/csv/table_file.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "io/terminal/progress.h"
#include "table/names.h"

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

TableHeader ChooseHeader(std::string_view text,
                         const std::vector<std::vector<std::string>>& choices,
                         std::size_t& choice) {
  for (choice = 0; choice + 1 < choices.size(); ++choice) {
    try {
      return FindHeader(text, choices[choice]);
    } catch (const std::invalid_argument&) {
      continue;
    }
  }
  return FindHeader(text, choices.back());
}

// `piece` and the rest of the pipe, in a file that has no name, and so cannot be left behind.
InputFile Spooled(std::string piece, InputFile& pipe, const std::string& name) {
  const std::filesystem::path folder = std::filesystem::temp_directory_path();
  const auto check = [&](bool succeeded) {
    Require(succeeded, "cannot keep {} in {}: {}; set TMPDIR, or name a file", name,
            folder.string(), std::strerror(errno));
  };
  std::string path = folder / "condop-XXXXXX";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy(fdopen(mkstemp(path.data()), "wb"),
                                                             std::fclose);
  check(copy != nullptr && std::remove(path.c_str()) == 0);
  for (bool more = true; !piece.empty(); more = more && pipe.AppendTo(piece, kPieceBytes)) {
    check(std::fwrite(piece.data(), 1, piece.size(), copy.get()) == piece.size());
    piece.clear();
  }
  check(std::fflush(copy.get()) == 0);
  return InputFile(fmt::format("/proc/self/fd/{}", fileno(copy.get())));
}

}  // namespace

TableFile::TableFile(const std::filesystem::path& path,
                     const std::vector<std::vector<std::string>>& choices, bool revisit)
    : name_(DisplayName(path)), file_(path) {
  longer_ = file_.AppendTo(head_, kMaxHeaderBytes + kPieceBytes);
  if (revisit && longer_ && !file_.size()) file_ = Spooled(head_, file_, name_);
  WithContext(name_, [&] {
    std::size_t choice = 0;
    TableHeader header = ChooseHeader(CheckedText(head_), choices, choice);
    required_ = choices[choice];
    names_ = std::move(header.names);
    separator_ = header.separator;
    row_names_ = header.row_names;
    first_byte_ = head_.size() - header.rows.rest().size();
    first_line_ = header.rows.next_line();
  });
}

std::vector<std::size_t> TableFile::Indices(const std::vector<std::string>& optional) const {
  std::vector<std::size_t> indices;
  for (const bool required : {true, false}) {
    for (const std::string& wanted : required ? required_ : optional) {
      const std::optional<std::size_t> index = table::FindColumn(names_, wanted);
      if (!index) continue;
      const bool taken = std::ranges::contains(indices, *index);
      Require(!(taken && required), "the column {:?} is asked for twice", names_[*index]);
      if (taken) continue;
      indices.push_back(*index);
    }
  }
  return indices;
}

table::Frame TableFile::Read(const std::vector<std::string>& optional) const {
  return WithContext(name_, [&] { return ReadAt(Indices(optional)); });
}

table::Frame TableFile::Survey(const std::vector<std::string>& optional) const {
  return WithContext(name_, [&] { return ReadAt(Indices(optional), /*keep_values=*/false); });
}

table::Frame TableFile::ReadAll(std::size_t most) const {
  return WithContext(name_, [&] {
    Require(names_.size() <= most, "there are {} columns, over the limit of {}; name those to use",
            names_.size(), most);
    std::vector<std::size_t> indices(names_.size());
    std::ranges::iota(indices, 0);
    return ReadAt(indices);
  });
}

table::Frame TableFile::ReadAt(const std::vector<std::size_t>& indices, bool keep_values) const {
  constexpr std::size_t kJudgedRowNames = 1 << 20;
  table::Frame frame{.origin = {name_, table::Origin::Kind::kFile, separator_ == ';'}};
  for (const std::size_t index : indices) frame.columns.emplace_back(names_[index]);
  std::vector<std::size_t> row_names;
  ForEachRow([&](std::span<const std::string_view> cells, std::int64_t line) {
    if (row_names_ && row_names.size() < kJudgedRowNames)
      row_names.push_back(std::hash<std::string_view>()(cells[0]));
    for (std::size_t c = 0; c < indices.size(); ++c) {
      table::RawColumn& column = frame.columns[c];
      column.Add(Unescaped(cells[indices[c]]), line);
      if (keep_values) continue;
      column.values.clear();
      column.tags.clear();
    }
  });
  std::ranges::sort(row_names);
  Require(std::ranges::adjacent_find(row_names) == row_names.end(),
          "the rows have one cell more than the header, and their first cells repeat, so they are "
          "not row names; give every column a name, and quote cells that hold the separator");
  return frame;
}

void TableFile::ForEachRecord(const std::function<void(const RecordReader&)>& visit) const {
  if (longer_ && file_.size()) file_.Seek(head_.size());
  std::optional<Progress> progress;
  const auto megabytes = static_cast<std::int64_t>(file_.size().value_or(0) >> 20);
  if (!bytes_ && file_.size() >= kProgressBytes) progress.emplace(megabytes, 0);

  std::string piece;
  std::string_view text = std::string_view(head_).substr(first_byte_);
  std::int64_t line = first_line_;
  auto read = static_cast<std::int64_t>(head_.size());
  for (bool more = longer_;;) {
    Require(!bytes_ || (more ? read <= *bytes_ : read == *bytes_),
            "the file changed while it was being read");
    // A record that reaches the end of a piece may go on in the next.
    for (RecordReader reader(text, separator_, line);
         reader.Next() && !(more && reader.rest().empty());) {
      visit(reader);
      text = reader.rest();
      line = reader.next_line();
    }
    if (!more) break;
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
  bytes_ = read;
}

void TableFile::ForEachRow(const Visit& visit) const {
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

}  // namespace condop::io
