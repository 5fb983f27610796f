#include "table/names.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <vector>

#include "base/error.h"
#include "base/number.h"
#include "table/cell.h"

namespace condop::table {

bool SameName(std::string_view a, std::string_view b) {
  a = Trim(a);
  b = Trim(b);
  return a.size() == b.size() && boost::iequals(a, b);
}

std::optional<std::size_t> FindColumn(std::span<const std::string> names, std::string_view wanted) {
  const bool exact = std::ranges::contains(names, wanted);
  if (!exact && Trim(wanted) != wanted) return FindColumn(names, Trim(wanted));
  std::vector<std::size_t> matches;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (exact ? names[i] == wanted : SameName(names[i], wanted)) matches.push_back(i);
  }
  if (matches.empty()) return std::nullopt;
  if (matches.size() > 1) {
    Refuse("columns {} and {} are both named {:?}", matches[0] + 1, matches[1] + 1, wanted);
  }
  return matches[0];
}

std::size_t RequireColumn(std::span<const std::string> names, std::string_view wanted) {
  if (const auto index = FindColumn(names, wanted)) return *index;
  Require(std::ranges::all_of(names, IsUtf8),
          "there is no column {:?}, and the header is not UTF-8; save the file in that encoding",
          wanted);
  constexpr std::size_t kListed = 50;
  const std::size_t listed = std::min(names.size(), kListed);
  Refuse("there is no column {:?}; the columns are {:.80?}{}", wanted,
         fmt::join(names.first(listed), ", "),
         listed < names.size() ? fmt::format(" and {} more", names.size() - listed) : "");
}

}  // namespace condop::table
