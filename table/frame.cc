#include "table/frame.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "table/level_encoder.h"
#include "table/names.h"

namespace condop::table {
namespace {

using Form = Cell::Form;
using Tag = RawColumn::Tag;
using Text = RawColumn::Text;

// As many numbers as this may stand among the words of a category, as in 1, 2, 3 and 4+.
constexpr std::size_t kFewNumbers = 32;

// Gives one column its type. Its decimal mark may rest on the other columns, so that comes second.
class ColumnReader {
 public:
  ColumnReader(RawColumn& raw, const Request& request, const Spelling& spelling,
               const Origin& origin)
      : raw_(raw), request_(request), origin_(origin) {
    for (const std::string& text : spelling.missing) {
      const Cell cell = ParseCell(Trim(text));
      if (cell.form >= Form::kTime) missing_values_.push_back(cell.value);
    }
    const bool declared =
        request.content == Content::kText || (request.content == Content::kEither && raw.category);
    if (declared && raw.tags.empty()) SpellValues();
    const auto observed = [&](const Text& text) {
      Cell cell = ParseCell(text.text);
      if (std::ranges::contains(spelling.missing, text.text) ||
          (cell.form >= Form::kTime && !cell.ambiguous && IsMissing(cell.value)))
        cell.form = Form::kEmpty;
      Observe(cell, text);
      return cell;
    };
    for (const Text& text : raw.texts) cells_.push_back(observed(text));
    for (const Text& text : raw.specimens) observed(text);
    category_ = declared || (request.content == Content::kEither && LooksLikeCategory());
    if (!category_) CheckValues();
  }

  // The decimal mark that some cell leaves beyond doubt, or 0.
  [[nodiscard]] char shown_decimal() const {
    // Fractions in memory count as a file of the same table would show them.
    const auto fraction = [](double value) { return std::abs(value - std::trunc(value)) > 0; };
    if (raw_.tags.empty() && raw_.kind == Kind::kNumber &&
        std::ranges::any_of(raw_.values, fraction))
      return '.';
    return category_ ? '\0' : point_ != nullptr ? '.' : comma_ != nullptr ? ',' : '\0';
  }

  // `decimal` is the user's choice, and `others` what the other columns agree on. Either may be 0.
  Column Finish(char decimal, char others, Notes& notes) {
    Column column{{raw_.name}};
    std::vector<double> of_texts;
    if (category_) {
      of_texts = ListLevels(column);
    } else {
      column.kind =
          time_ != nullptr || request_.content == Content::kTimes ? Kind::kTime : raw_.kind;
      column.decimal = SettleDecimal(decimal, others, notes);
      for (const Cell& cell : cells_) {
        const bool thousands = cell.ambiguous && cell.decimal != column.decimal;
        of_texts.push_back(cell.form < Form::kTime ? NAN
                           : thousands             ? AsThousands(cell.value)
                                                   : cell.value);
      }
      if (units_.contains("%"))
        notes.push_back({fmt::format("{} holds percentages, and 12% is read as 0.12", raw_.name)});
    }
    column.values = std::move(raw_.values);
    const Tag thousands = column.decimal == '.' ? Tag::kAmbiguousComma : Tag::kAmbiguousPoint;
    for (std::size_t i = 0; i < raw_.tags.size(); ++i) {
      double& value = column.values[i];
      if (raw_.tags[i] == Tag::kText) value = of_texts[static_cast<std::size_t>(value)];
      if (raw_.tags[i] == thousands) value = AsThousands(value);
    }
    if (column.decimal == '.' && !commas_) column.decimal = 0;
    for (std::int64_t i = 0; !category_ && i < std::ssize(column.values); ++i) {
      double& value = column.values[i];
      if (IsMissing(value)) value = NAN;
      if (std::isinf(value)) RefuseInfinite({Spell(value), i});
    }
    return column;
  }

 private:
  [[nodiscard]] bool IsMissing(double value) const {
    return std::ranges::contains(missing_values_, value);
  }
  [[nodiscard]] std::string Place(const Text* text) const {
    return origin_.Place(raw_.name, *text);
  }

  void RefuseInfinite(const Text& text) const {
    Refuse("{} is not finite; correct it, or pass it to {}", Place(&text),
           origin_.Option("missing"));
  }

  void SpellValues() {
    const Field field{.kind = raw_.kind};
    const std::vector<double> values = std::exchange(raw_.values, {});
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      if (i % 65536 == 0) CheckInterrupt();
      raw_.Add(field.kind == Kind::kTime ? field.Show(values[i]) : Spell(values[i]), i);
    }
  }

  void Observe(const Cell& cell, const Text& text) {
    const auto first = [&](const Text*& slot) {
      if (slot == nullptr) slot = &text;
    };
    if (cell.form == Form::kWord) {
      first(word_);
      ++words_;
      word_rows_ += text.count;
    }
    if (cell.form < Form::kTime) return;
    ++values_;
    commas_ = commas_ || text.text.find(',') != std::string::npos;
    first(cell.form == Form::kTime ? time_ : number_);
    if (std::isinf(cell.value)) first(infinite_);
    if (cell.decimal != 0)
      first(cell.ambiguous        ? (cell.decimal == '.' ? ambiguous_point_ : ambiguous_comma_)
            : cell.decimal == '.' ? point_
                                  : comma_);
    if (cell.form == Form::kNumber && cell.value != 0) first(units_[cell.unit]);
  }

  // Whether whole numbers, such as long identifiers, would become one double.
  [[nodiscard]] bool LosesDigits() const {
    std::map<double, std::string> meanings;
    for (std::size_t k = 0; k < cells_.size(); ++k) {
      if (cells_[k].form != Form::kNumber || std::abs(cells_[k].value) < 0x1p53) continue;
      const std::string meaning = Meaning(raw_.texts[k].text);
      if (meanings.emplace(cells_[k].value, meaning).first->second != meaning) return true;
    }
    return false;
  }

  // A word among many numbers, or a word in one row alone, is more likely a slip than a level.
  [[nodiscard]] bool LooksLikeCategory() const {
    if (!raw_.specimens.empty()) return words_ > values_;
    if (words_ == 0) return 2 * values_ <= raw_.values.size() && LosesDigits();
    return words_ >= values_ || (values_ <= kFewNumbers && word_rows_ > 1);
  }

  void CheckText(const Text& text) const {
    Require(IsUtf8(text.text), "{} is not UTF-8; save the file in that encoding", Place(&text));
  }

  void CheckValues() const {
    const Content content = request_.content;
    const bool times =
        content == Content::kTimes || (content == Content::kEither && time_ != nullptr);
    const char* const wanted = times ? "a date such as 2021-07-20" : "a number";
    if (const Text* const wrong = word_ != nullptr ? word_ : times ? number_ : time_) {
      CheckText(*wrong);
      Require(origin_.kind != Origin::Kind::kOption, "{} is not {}", Place(wrong), wanted);
      Refuse("{} is not {}; correct it or, if it marks a missing value, pass it to {}{}",
             Place(wrong), wanted, origin_.Option("missing"),
             content == Content::kEither
                 ? ". If the column is a category, name it in " + origin_.Option("categorical")
                 : "");
    }
    Require(!raw_.tags.empty() || content == Content::kEither ||
                times == (raw_.kind == Kind::kTime) ||
                std::ranges::all_of(raw_.values, [](double value) { return std::isnan(value); }),
            "the column {:?} holds {}, where {} is needed", raw_.name, times ? "numbers" : "dates",
            wanted);
    if (infinite_ != nullptr) RefuseInfinite(*infinite_);
    if (point_ != nullptr && comma_ != nullptr)
      Refuse("{} has a decimal comma, but {} has a decimal point; use one decimal mark",
             Place(comma_), Place(point_));
    // An amount may go without its currency's sign, but 12 beside 12% could mean either.
    auto units = units_;
    if (!units.contains("%")) units.erase("");
    if (units.size() > 1)
      Refuse("{} and {} are in different units", Place(units.begin()->second),
             Place(units.rbegin()->second));
  }

  char SettleDecimal(char chosen, char others, Notes& notes) const {
    const Text* const doubt = ambiguous_point_ != nullptr ? ambiguous_point_ : ambiguous_comma_;
    if (doubt == nullptr) return shown_decimal();
    const char usual = request_.usual_decimal;
    const bool both = ambiguous_point_ != nullptr && ambiguous_comma_ != nullptr;
    char decimal = shown_decimal() != 0 ? shown_decimal() : chosen != 0 ? chosen : others;
    if (decimal == 0 && !both && doubt == ambiguous_point_ && !origin_.semicolons && usual != ',')
      decimal = '.';
    if (decimal == 0 && !both && doubt == ambiguous_comma_)
      decimal = usual != 0 ? usual : origin_.semicolons ? ',' : '\0';
    Require(decimal != 0,
            "{} may have a decimal mark or a thousands separator; give the decimal mark in {}, as "
            "\".\" or \",\"",
            Place(doubt), origin_.Option("decimal"));
    const Text* const grouped = decimal == '.' ? ambiguous_comma_ : ambiguous_point_;
    if (grouped != nullptr && shown_decimal() == 0 && chosen == 0) {
      notes.push_back({fmt::format("{} is read as thousands, since other cells have the decimal "
                                   "mark \"{}\"; if that is wrong, set {}",
                                   Place(grouped), decimal, origin_.Option("decimal")),
                       /*warning=*/true});
    }
    return decimal;
  }

  // Returns the code of each text.
  std::vector<double> ListLevels(Column& column) const {
    Require(raw_.texts.size() <= kMaxTexts && !raw_.too_many_words,
            "the column {:?} has over {} different texts, such as {:.60?}: too many for a category",
            raw_.name, kMaxTexts,
            raw_.texts.empty() ? "" : (word_ != nullptr ? *word_ : raw_.texts[0]).text);
    std::vector<std::size_t> order;
    for (std::size_t k = 0; k < cells_.size(); ++k) {
      if (cells_[k].form != Form::kEmpty) order.push_back(k);
    }
    std::ranges::sort(order, {}, [&](std::size_t k) {
      const bool word = cells_[k].form < Form::kTime;
      return std::tuple(word, word ? 0 : cells_[k].value, std::string_view(raw_.texts[k].text));
    });
    column.kind = Kind::kCategory;
    std::vector<double> codes(cells_.size(), NAN);
    for (const std::size_t k : order) {
      CheckText(raw_.texts[k]);
      codes[k] = static_cast<double>(column.levels.size());
      column.levels.push_back(raw_.texts[k].text);
    }
    return codes;
  }

  RawColumn& raw_;
  const Request& request_;
  const Origin& origin_;
  std::vector<double> missing_values_;
  std::vector<Cell> cells_;  // One for each of the raw column's texts.
  bool category_ = false;
  bool commas_ = false;    // Whether a number has one.
  std::size_t words_ = 0;  // Different ones, as are the values.
  std::size_t values_ = 0;
  std::int64_t word_rows_ = 0;
  // The first cell of each sort.
  const Text* word_ = nullptr;
  const Text* number_ = nullptr;
  const Text* time_ = nullptr;
  const Text* infinite_ = nullptr;
  const Text* point_ = nullptr;
  const Text* comma_ = nullptr;
  const Text* ambiguous_point_ = nullptr;
  const Text* ambiguous_comma_ = nullptr;
  std::map<std::string_view, const Text*> units_;
};

}  // namespace

std::string Origin::Place(std::string_view column, const RawColumn::Text& cell) const {
  if (kind == Kind::kOption) return fmt::format("{:.60?}", cell.text);
  return fmt::format("{} {}, column {:?}: {:.60?}", kind == Kind::kMemory ? "row" : "line",
                     cell.place, column, cell.text);
}

std::string Origin::Option(std::string_view option) const {
  return kind == Kind::kMemory ? fmt::format("{}=", option) : fmt::format("--{}", option);
}

std::vector<std::string> Frame::Names() const {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &RawColumn::name);
  return names;
}

char DecimalNamed(std::string_view name) {
  Require(name.empty() || name == "." || name == ",",
          "the decimal mark is \".\" or \",\", not {:?}", name);
  return name.empty() ? '\0' : name[0];
}

std::vector<Column> TakeColumns(Frame frame, std::span<const Request> requests,
                                const Spelling& spelling, Notes& notes) {
  const std::vector<std::string> names = frame.Names();
  std::vector<std::size_t> indices;
  std::vector<ColumnReader> readers;
  for (const Request& request : requests) {
    const std::size_t index = RequireColumn(names, request.name);
    Require(!std::ranges::contains(indices, index), "the column {:?} is asked for twice",
            names[index]);
    indices.push_back(index);
    const std::size_t rows = frame.columns[index].values.size();
    const std::size_t expected = frame.columns[indices[0]].values.size();
    Require(rows == expected, "{:?} has {} values, but {:?} has {}", names[indices[0]], expected,
            names[index], rows);
    readers.emplace_back(frame.columns[index], request, spelling, frame.origin);
  }
  const auto shown = [&](char mark) {
    return std::ranges::contains(readers, mark, &ColumnReader::shown_decimal);
  };
  const char agreed = shown('.') == shown(',') ? '\0' : shown('.') ? '.' : ',';
  std::vector<Column> columns;
  for (std::size_t c = 0; c < readers.size(); ++c) {
    CheckInterrupt();
    columns.emplace_back(readers[c].Finish(spelling.decimal, agreed, notes)).index = indices[c];
  }
  return columns;
}

}  // namespace condop::table
