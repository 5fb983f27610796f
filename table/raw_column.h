// A column as a file or a program hands it over, before its type is settled. frame.h settles it.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/cell.h"
#include "table/column.h"

namespace condop::table {

// The most different texts that a column keeps. One with more cannot be a category.
inline constexpr std::size_t kMaxTexts = 20'000;

class RawColumn {
 public:
  // A different text, and the line or row where it first stands.
  struct Text {
    std::string text;
    std::int64_t place;
    std::int64_t count = 1;
  };
  // What a row holds in `values`.
  enum class Tag : std::uint8_t {
    kValue,
    kAmbiguousPoint,  // A value such as 1.195, whose mark could separate thousands.
    kAmbiguousComma,
    kText,  // An index into `texts`.
  };

  // Of text, to be filled by Add.
  explicit RawColumn(std::string name) : name(std::move(name)) {}
  // Of numbers or times. NaN is missing.
  RawColumn(std::string name, std::vector<double> values, Kind kind = Kind::kNumber);
  RawColumn(std::string name, std::span<const std::string> cells);

  // Cells are kept as text while they could be a category's levels. After that, numbers and times
  // are parsed at once, so that memory stays at nine bytes a row.
  void Add(std::string_view cell, std::int64_t place);

  std::string name;
  bool category = false;      // Whether its source says so, as a pandas category does.
  Kind kind = Kind::kNumber;  // Of `values`, if there are no tags.
  std::vector<double> values;
  std::vector<Tag> tags;
  std::vector<Text> texts;
  // Of the cells that were parsed at once: the first of each form, decimal mark and unit.
  std::vector<Text> specimens;
  bool too_many_words = false;  // If so, the later ones were not kept.

 private:
  struct Hash : boost::hash<std::string_view> {
    using is_transparent = void;
  };

  bool AddParsed(std::string_view cell, std::int64_t place);

  boost::unordered_flat_map<std::string, std::size_t, Hash, std::equal_to<>> indices_;
  std::vector<Cell> seen_;  // One for each specimen.
};

}  // namespace condop::table
