#include "io/table.h"

#include "base/error.h"
#include "table/names.h"

namespace condop::io {
namespace {

std::vector<std::vector<std::string>> Choices(const TableOptions& options) {
  std::vector<std::vector<std::string>> choices = options.alternatives;
  choices.push_back(options.required);
  return choices;
}

}  // namespace

Table::Table(const std::filesystem::path& path, const TableOptions& options)
    : TableFile(path, Choices(options), options.revisit) {
  table::Frame frame = Read(options.optional);
  std::vector<table::Request> requests;
  for (const table::RawColumn& column : frame.columns) {
    table::Request& request = requests.emplace_back(column.name);
    for (const auto& [name, content] : options.contents) {
      if (table::SameName(name, column.name)) request.content = content;
    }
  }
  columns_ = WithContext(name(), [&] {
    return table::TakeColumns(std::move(frame), requests, {options.missing, options.decimal},
                              notes_);
  });
  for (Column& column : columns_) column.index = table::RequireColumn(header(), column.name);
}

table::Frame ReadFrame(const std::filesystem::path& path, const std::vector<std::string>& required,
                       const std::vector<std::string>& optional) {
  return TableFile(path, {required}).Read(optional);
}

}  // namespace condop::io
