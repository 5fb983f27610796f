#include "table/frame.h"

#include <fmt/format.h>

#include <cmath>

#include "base/random.h"
#include "table/level_encoder.h"
#include "table/time.h"
#include "tools/testing/testing.h"

namespace condop::table {
namespace {

using Cells = std::vector<std::string>;
using Values = std::vector<double>;

Column Read(const Cells& cells, const Spelling& spelling = {},
            Request request = {"y", Content::kEither}, bool semicolons = false) {
  Notes notes;
  return TakeColumns({{RawColumn("y", cells)}, {.semicolons = semicolons}}, {&request, 1}, spelling,
                     notes)[0];
}

TEST_CASE("Numbers are read as spreadsheets save them") {
  CHECK(Read({"$1,317.44", "-$5", "$ -2.50", "($1,000)", "7"}).values ==
        Values{1317.44, -5, -2.5, -1000, 7});
  CHECK(Read({"1.180,28 €", "1.195 €", "3,5€", "1.000.000"}).values ==
        Values{1180.28, 1195, 3.5, 1e6});
  CHECK(Read({"1\u202f234,5", "1 000"}).values == Values{1234.5, 1000});
  CHECK(Read({"1'234.5", "12,34,567"}).values == Values{1234.5, 1234567});
  CHECK(Read({"TRUE", "false"}).values == Values{1, 0});
  CHECK(Read({"12.3%", "0", "7 %"}).values == Values{0.123, 0, 0.07});
  for (const char* word : {"1,23,4", "1..2", "--5", "$", "5$$", "1 2", "4+", "1,234.5,6"}) {
    CAPTURE(word);
    CHECK(ParseCell(word).form == Cell::Form::kWord);
  }
  CHECK_REFUSES(Read({"$5", "€5"}), "different units");
  CHECK_REFUSES(Read({"12%", "12"}), "different units");
}

TEST_CASE("A mark that could separate thousands is settled by evidence, or refused") {
  const Request number{"y"};
  CHECK(Read({"1.195", "980"}).values == Values{1.195, 980});
  CHECK(Read({"1,195", "0,5"}).values == Values{1.195, 0.5});
  CHECK(Read({"1,195", "0.5"}).values == Values{1195, 0.5});
  CHECK(Read({"1,195"}, {}, number, /*semicolons=*/true).values == Values{1.195});
  CHECK(Read({"1.195"}, {.decimal = ','}, number, /*semicolons=*/true).values == Values{1195});
  CHECK_REFUSES(Read({"1.195", "980"}, {}, number, /*semicolons=*/true), "thousands");
  CHECK_REFUSES(Read({"1,195", "980"}), "decimal=");
  CHECK_REFUSES(Read({"1,195", "1.195"}), "thousands");
  CHECK_REFUSES(Read({"1.195"}, {}, {"y", Content::kNumbers, ','}), "thousands");
}

TEST_CASE("Words for missing are missing among numbers, and levels among words") {
  const Column numbers = Read({"n/a", "#N/A", "NULL", ".", "NA", "", "3"});
  CHECK(std::ranges::count_if(numbers.values, [](double v) { return std::isnan(v); }) == 6);
  CHECK(Read({"EU", "NA", "", "NaN"}).levels == Cells{"EU", "NA"});
  CHECK(Read({"EU", "NA"}, {.missing = {"NA"}}).levels == Cells{"EU"});
}

TEST_CASE("Levels may be partly numbers, but a stray word makes no category") {
  CHECK(Read({"4+", "10", "2", "3", "4+"}).levels == Cells{"2", "3", "10", "4+"});
  CHECK(Read({"7", "300"}, {}, {"y", Content::kText}).levels == Cells{"7", "300"});
  CHECK_REFUSES(Read({"1", "2", "oops", "3"}), "row 2, column \"y\": \"oops\" is not a number");
  Cells many(20, "oops");
  for (int i = 0; i < 100; ++i) many.push_back(fmt::to_string(i));
  CHECK_REFUSES(Read(many), "name it in categorical=");
  CHECK_REFUSES(Read({"Bonn", "K\xf6ln"}), "row 1, column \"y\": \"K\\xf6ln\" is not UTF-8");
}

TEST_CASE("A long column reads as a short one does") {
  Random random{1};
  Cells cells;
  Values expected;
  for (std::size_t i = 0; i < 3 * kMaxTexts; ++i) {
    expected.push_back(random.Integer(1000, 999'999));
    cells.push_back(fmt::format("{:.3f}", expected.back() / 1000));
  }
  // Only the last cell shows that the points separate thousands.
  cells.emplace_back("0,5");
  expected.push_back(0.5);
  CHECK((Read(cells).values == expected));
  cells.emplace_back("?");
  CHECK(std::isnan(Read(cells, {.missing = {"?"}}).values.back()));
  CHECK_REFUSES(Read(cells), "row 60001");
}

TEST_CASE("A level is found by its meaning, unless two share that") {
  const Cells levels = {"3", "0.1", "EU", "Aa", "aa", "1152921504606846977", "NA"};
  LevelEncoder encoder(levels);
  CHECK(encoder.Encode("3.0") == 0);
  CHECK(encoder.Encode(Spell(0.1F)) == 1);
  CHECK(encoder.Encode("eu") == 2);
  CHECK(encoder.Encode("aa") == 4);
  CHECK(encoder.Encode("AA") == kNewLevel);
  CHECK(encoder.Encode("1152921504606846978") == kNewLevel);
  CHECK(encoder.Encode("NA") == 6);
  CHECK(std::isnan(encoder.Encode("NULL")));
}

TEST_CASE("Times agree with Unix time, in any zone and unit") {
  CHECK(ParseTime("2001-09-09T01:46:40Z") == 1e9);
  CHECK(ParseTime("2001-09-09 3:46:40.25+02:00") == 1e9 + 0.25);
  CHECK(ParseTime("2001/09/08 20:16:40 -0530") == 1e9);
  CHECK(ParseTime("1969-12-31T23:59:59.9") == Seconds(-100, 1000));
  CHECK(Seconds(-100, 1000) == Seconds(-100'000'000, 1'000'000'000));
  for (const char* wrong :
       {"2021-02-29", "2021-13-01", "2021-01-01T25:00", "2021-01-01 noon", "01/02/2024"})
    CHECK_FALSE(ParseTime(wrong));
  Random random{2};
  for (int i = 0; i < 1000; ++i) {
    const double time =
        std::round(random.Uniform(-1e10, 1e10) / (i + 1)) * (i + 1) + 0.125 * (i % 3);
    CHECK(ParseTime(FormatTime(time)) == time);
  }
  CHECK_REFUSES(Read({"2021-01-01", "44197"}), "\"44197\" is not a date");
}

}  // namespace
}  // namespace condop::table
