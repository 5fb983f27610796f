#include "cli/input/new_rows.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "cli/output/report.h"
#include "io/csv/csv.h"

namespace condop::cli {
namespace {

constexpr std::size_t kBlockRows = 16384;

io::TableOptions OptionsFor(const Arguments& arguments, const Data& data, bool keep_target) {
  io::TableOptions options = data.GivenOptions(arguments);
  if (keep_target) options.optional = {arguments.target};
  options.revisit = true;
  return options;
}

}  // namespace

NewRows::NewRows(const Arguments& arguments, const Data& data, bool keep_target)
    : table_(arguments.rows, OptionsFor(arguments, data, keep_target)),
      givens_(data.given.size()),
      given_(table_.columns()[0].values.size()) {
  for (std::size_t a = 0; a < givens_; ++a) {
    const std::vector<double> values = data.Renumber(a, table_.columns()[a]);
    for (std::size_t i = 0; i < values.size(); ++i) given_[i][a] = values[i];
  }
  const auto target =
      WithContext(table_.name(), [&] { return io::FindColumn(table_.header(), arguments.target); });
  for (std::size_t c = 0; c < table_.header().size(); ++c) {
    if (keep_target || c != target ||
        std::ranges::count(table_.columns(), c, &io::Column::index) > 0) {
      kept_.push_back(c);
    } else {
      Note(fmt::format("the draws take the place of the column {} of {}", table_.header()[c],
                       table_.name()));
    }
  }
}

const std::vector<double>* NewRows::target() const {
  return table_.columns().size() > givens_ ? &table_.columns().back().values : nullptr;
}

std::string NewRows::Header(const std::vector<std::string>& added) const {
  std::vector<std::string> names;
  names.reserve(kept_.size() + added.size());
  for (const std::size_t c : kept_) names.push_back(table_.header()[c]);
  names.insert(names.end(), added.begin(), added.end());
  return WithContext(table_.name(), [&] { return io::CsvHeader(names); });
}

void NewRows::ForEachBlock(const std::function<void(const RowBlock&)>& visit) const {
  RowBlock block;
  table_.ForEachRow([&](std::span<const std::string_view> cells, std::int64_t) {
    const std::size_t row = block.first + block.cells.size();
    Require(row < given_.size(), "{} grew while it was being read", table_.name());
    io::CsvWriter writer;
    for (const std::size_t c : kept_) {
      const auto used = std::ranges::find(table_.columns(), c, &io::Column::index);
      // The output has decimal points throughout.
      const bool comma = used != table_.columns().end() && used->levels.empty() &&
                         !std::isnan(used->values[row]) &&
                         cells[c].find(',') != std::string_view::npos;
      comma ? writer.Number(used->values[row]) : writer.Text(cells[c]);
    }
    block.cells.push_back(writer.text());
    if (block.cells.size() < kBlockRows) return;
    visit(block);
    block = {row + 1, {}};
  });
  visit(block);
}

}  // namespace condop::cli
