#include "cli/input/rows_file.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "cli/input/model.h"
#include "cli/output/report.h"
#include "io/csv/csv.h"
#include "table/cell.h"
#include "table/names.h"

namespace condop::cli {
namespace {

constexpr std::size_t kBlockRows = 16384;
constexpr std::size_t kBlockBytes = 256 << 20;

// Whether the cell means that value in a file with decimal points and without units.
bool IsPlain(std::string_view text, double value) {
  const table::Cell cell = table::ParseCell(text);
  return cell.value == value && cell.unit.empty() && text.find(',') == std::string_view::npos &&
         cell.decimal != ',';
}

}  // namespace

RowsFile::RowsFile(const Arguments& arguments, const estimator::JointModel& model, bool keep_target)
    : model_(model),
      spelling_(SpellingOf(arguments)),
      file_(arguments.rows, {model.first().schema().GivenNames()}, /*revisit=*/true),
      survey_(file_.Survey(keep_target ? model.TargetNames() : std::vector<std::string>())) {
  NoteRowNames(file_);
  const estimator::JointRows none = model.Read(survey_, spelling_);
  PrintNotes(none.notes);
  has_targets_ = none.targets.has_value();
  const table::Schema& schema = model.first().schema();
  const std::vector<std::string>& header = file_.header();
  for (std::size_t c = 0; c < header.size(); ++c) kept_.push_back({c});
  std::vector<std::size_t> givens;
  for (std::size_t a = 0; a < schema.given.size(); ++a) {
    const std::size_t c = givens.emplace_back(table::RequireColumn(header, schema.given[a].name));
    if (schema.given[a].kind == table::Kind::kNumber) kept_[c].given = a;
  }
  for (const auto& [k, name] : std::views::enumerate(model.TargetNames())) {
    const auto c = WithContext(file_.name(), [&] { return table::FindColumn(header, name); });
    if (!c || std::ranges::contains(givens, *c)) continue;
    if (!keep_target) {
      Note(
          fmt::format("the draws take the place of the column {} of {}", header[*c], file_.name()));
      std::erase_if(kept_, [&](const Kept& column) { return column.index == *c; });
    } else if (has_targets_) {
      kept_[*c].target = k;
    }
  }
  // Only an exposure can be refused for its value, which the survey does not keep.
  if (model.first().density().exposure()) ForEachBlock([](const RowBlock&) {});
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

// `cells` has those of the kept columns, row by row.
RowBlock RowsFile::Block(table::Frame frame, std::span<const std::string> cells) const {
  RowBlock block{.rows = model_.Read(std::move(frame), spelling_)};
  for (std::size_t row = 0; row < block.rows.given.size(); ++row) {
    io::CsvWriter writer;
    for (std::size_t c = row * kept_.size(); const auto& [index, given, target] : kept_) {
      const std::string& cell = cells[c++];
      const double value = given    ? block.rows.given.Row(row)[*given]
                           : target ? block.rows.targets->Row(row)[*target]
                                    : NAN;
      std::isnan(value) || IsPlain(cell, value) ? writer.Text(cell) : writer.Number(value);
    }
    block.cells.push_back(writer.text());
  }
  return block;
}

void RowsFile::ForEachBlock(const std::function<void(const RowBlock&)>& visit) const {
  std::vector<std::size_t> read;
  for (const std::string& name : survey_.Names())
    read.push_back(std::ranges::find(file_.header(), name) - file_.header().begin());
  table::Frame frame = survey_;
  std::vector<std::string> kept;
  std::size_t bytes = 0;
  file_.ForEachRow([&](std::span<const std::string_view> cells, std::int64_t line) {
    for (std::size_t c = 0; c < read.size(); ++c)
      frame.columns[c].Add(io::Unescaped(cells[read[c]]), line);
    for (const Kept& column : kept_)
      bytes += sizeof(std::string) + kept.emplace_back(io::Unescaped(cells[column.index])).size();
    if (kept.size() < kBlockRows * kept_.size() && bytes < kBlockBytes) return;
    visit(Block(std::exchange(frame, {}), std::exchange(kept, {})));
    frame = survey_;
    bytes = 0;
  });
  visit(Block(std::move(frame), kept));
}

}  // namespace condop::cli
