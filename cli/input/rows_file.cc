#include "cli/input/rows_file.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/error.h"
#include "cli/input/model.h"
#include "cli/output/report.h"
#include "io/csv/csv.h"
#include "table/cell.h"
#include "table/names.h"

namespace condop::cli {
namespace {

constexpr std::size_t kBlockRows = 16384;

// Whether the cell means that value in a file with decimal points and without units.
bool IsPlain(std::string_view text, double value) {
  const table::Cell cell = table::ParseCell(text);
  return cell.value == value && cell.unit.empty() && text.find(',') == std::string_view::npos &&
         cell.decimal != ',';
}

}  // namespace

RowsFile::RowsFile(const Arguments& arguments, const estimator::JointModel& model, bool keep_target)
    : file_(arguments.rows, {model.first().schema().GivenNames()}, /*revisit=*/true),
      rows_(model.Read(
          ReadFrame(file_, keep_target ? model.TargetNames() : std::vector<std::string>()),
          SpellingOf(arguments))) {
  PrintNotes(rows_.notes);
  const table::Schema& schema = model.first().schema();
  const std::vector<std::string>& header = file_.header();
  for (std::size_t c = 0; c < header.size(); ++c) kept_.push_back({c});
  std::vector<std::size_t> givens;
  for (std::size_t a = 0; a < schema.given.size(); ++a) {
    const std::size_t c = givens.emplace_back(table::RequireColumn(header, schema.given[a].name));
    if (schema.given[a].kind == table::Kind::kNumber && rows_.given.size() > 0)
      kept_[c] = {c, &rows_.given.values[a], schema.given.size()};
  }
  for (const auto& [k, name] : std::views::enumerate(model.TargetNames())) {
    const auto c = WithContext(file_.name(), [&] { return table::FindColumn(header, name); });
    if (!c || std::ranges::contains(givens, *c)) continue;
    if (!keep_target) {
      Note(
          fmt::format("the draws take the place of the column {} of {}", header[*c], file_.name()));
      std::erase_if(kept_, [&](const Kept& column) { return column.index == *c; });
    } else if (rows_.targets && rows_.targets->size() > 0) {
      kept_[*c] = {*c, &rows_.targets->values[k], rows_.targets->givens};
    }
  }
}

bool RowsFile::Has(const std::string& column) const {
  return std::ranges::any_of(
      file_.header(), [&](const std::string& name) { return table::SameName(name, column); });
}

std::string RowsFile::Header(const std::vector<std::string>& added) const {
  std::vector<std::string> names;
  for (const Kept& column : kept_) names.push_back(file_.header()[column.index]);
  names.insert(names.end(), added.begin(), added.end());
  return WithContext(file_.name(), [&] { return io::CsvHeader(names); });
}

void RowsFile::ForEachBlock(const std::function<void(const RowBlock&)>& visit) const {
  RowBlock block;
  file_.ForEachRow([&](std::span<const std::string_view> cells, std::int64_t) {
    const std::size_t row = block.first + block.cells.size();
    Require(row < rows_.given.size(), "{} grew while it was being read", file_.name());
    io::CsvWriter writer;
    for (const auto& [index, values, stride] : kept_) {
      const std::string_view cell = io::Unescaped(cells[index]);
      const double value = values == nullptr ? NAN : values[row * stride];
      std::isnan(value) || IsPlain(cell, value) ? writer.Text(cell) : writer.Number(value);
    }
    block.cells.push_back(writer.text());
    if (block.cells.size() < kBlockRows) return;
    visit(block);
    block = {row + 1, {}};
  });
  visit(block);
}

}  // namespace condop::cli
