#include "table/cell.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <optional>

#include "base/number.h"
#include "table/time.h"

namespace condop::table {
namespace {

using Form = Cell::Form;
using std::string_view;

constexpr auto kMissingWords =
    std::to_array<string_view>({"NA", "N/A", "#N/A", "<NA>", "NaN", "NaT", "NULL", "\\N", "."});
constexpr auto kUnits =
    std::to_array<string_view>({"%", "US$", "R$", "$", "€", "£", "¥", "₹", "₩", "₽", "CHF"});
constexpr auto kGroupMarks =
    std::to_array<string_view>({",", ".", " ", "\u00a0", "\u202f", "'", "’"});

std::size_t LeadingDigits(string_view text) {
  return std::min(text.size(), text.find_first_not_of("0123456789"));
}

bool SameWord(string_view a, string_view b) { return a.size() == b.size() && boost::iequals(a, b); }

// The digits of 1,234,567, or of India's 12,34,567.
std::optional<std::string> Ungrouped(string_view text, char decimal) {
  const std::size_t first = LeadingDigits(text);
  std::string digits(text.substr(0, first));
  text.remove_prefix(first);
  const auto* const mark =
      std::ranges::find_if(kGroupMarks, [&](string_view m) { return text.starts_with(m); });
  if (first < 1 || first > 3 || digits[0] == '0' || mark == kGroupMarks.end() ||
      (*mark)[0] == decimal)
    return std::nullopt;
  std::size_t group = 0;
  while (text.starts_with(*mark)) {
    text.remove_prefix(mark->size());
    group = LeadingDigits(text);
    if (group != 3 && (group != 2 || *mark != ",")) return std::nullopt;
    digits += text.substr(0, group);
    text.remove_prefix(group);
  }
  if (group != 3 || (!text.empty() && text[0] != decimal)) return std::nullopt;
  return digits.append(text);
}

// The value of an unsigned number, if `decimal` is its decimal mark.
std::optional<double> Magnitude(string_view text, char decimal, bool percent) {
  if (LeadingDigits(text) == 0 && !text.starts_with(decimal)) return std::nullopt;
  // An exponent rounds once, where dividing by 100 would round twice.
  return ParseNumber(Ungrouped(text, decimal).value_or(std::string(text)) + (percent ? "e-2" : ""),
                     decimal);
}

// Takes the sign and the unit off the ends, in any order, and returns the sign.
double Undress(string_view& text, string_view& unit) {
  double sign = 0;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    if (sign == 0 && text.size() > 2 && text.front() == '(' && text.back() == ')') {
      sign = -1;
      text = text.substr(1, text.size() - 2);
    }
    for (const string_view mark : {"-", "\u2212", "+"}) {
      if (sign != 0 || !text.starts_with(mark)) continue;
      sign = mark == "+" ? 1 : -1;
      text.remove_prefix(mark.size());
    }
    for (const string_view mark : kUnits) {
      if (!unit.empty() || !(text.starts_with(mark) || text.ends_with(mark))) continue;
      unit = mark;
      text.starts_with(mark) ? text.remove_prefix(mark.size()) : text.remove_suffix(mark.size());
    }
    text = Trim(text);
  }
  return sign == 0 ? 1 : sign;
}

Cell ParseFormatted(string_view text) {
  Cell cell{Form::kNumber};
  const double sign = Undress(text, cell.unit);
  const std::optional<double> point = Magnitude(text, '.', cell.unit == "%");
  const std::optional<double> comma = Magnitude(text, ',', cell.unit == "%");
  if (!point && !comma) return {};
  if (point && comma && *point != *comma) {
    const bool has_comma = text.find(',') != string_view::npos;
    // Those who write these signs do not write decimal commas.
    cell.ambiguous = !has_comma || (cell.unit != "$" && cell.unit != "US$" && cell.unit != "£");
    cell.decimal = has_comma && cell.ambiguous ? ',' : '.';
  } else if (point != comma) {
    cell.decimal = point ? '.' : ',';
  }
  cell.value = sign * (cell.decimal == ',' ? *comma : *point);
  return cell;
}

}  // namespace

Cell ParseCell(string_view text) {
  if (const std::optional<double> plain = ParseNumber(text); plain && !std::isnan(*plain)) {
    const std::size_t point = text.find('.');
    if (point == string_view::npos) return {Form::kNumber, *plain};
    const std::size_t first = text.find_first_of("0123456789");
    return {Form::kNumber, *plain, '.',
            point + 4 == text.size() && first < point && point <= first + 3 && text[first] != '0' &&
                LeadingDigits(text.substr(point + 1)) == 3};
  }
  if (text.empty() || text == "NaN" || text == "nan" || text == "-nan") return {Form::kEmpty};
  if (const std::optional<double> time = ParseTime(text)) return {Form::kTime, *time};
  if (std::ranges::any_of(kMissingWords, [&](string_view word) { return SameWord(word, text); }))
    return {Form::kMissingWord};
  if (SameWord(text, "true")) return {Form::kNumber, 1};
  if (SameWord(text, "false")) return {Form::kNumber, 0};
  return ParseFormatted(text);
}

// A percentage has two more decimals.
double AsThousands(double value) { return std::round(value * 1e5) / 100; }

std::string Spell(double value) {
  return value == std::round(value) && std::abs(value) < 1e21 ? fmt::format("{:.0f}", value + 0.0)
                                                              : fmt::to_string(value);
}

bool IsUtf8(string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* next = text.begin(); next != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()))) return false;
  }
  return true;
}

}  // namespace condop::table
