#include "io/table.h"

#include <cmath>
#include <string>

#include "base/number.h"
#include "base/random.h"
#include "io/csv/csv.h"
#include "io/csv/table_file.h"
#include "io/file.h"
#include "tools/testing/testing.h"

namespace condop::io {
namespace {

using namespace std::string_literals;

Table Read(const std::string& text, const TableOptions& options = {.required = {"x", "y"}}) {
  WriteFile(testing::ScratchPath("t.csv"), text);
  return {testing::ScratchPath("t.csv"), options};
}

TEST_CASE("Files as people save them read like the clean one") {
  for (const std::string text : {
           "x,y\n1.5,2\n-3,40\n",
           "x,y\n1.5,2\n-3,40",
           "x;y\n1,5;2\n-3;40\n",
           "x\ty\n1,5\t2\n-3\t40\n",
           "x|y\n1.5|2\n-3|40\n",
           "  x   y\n1.5   2\n -3  40  \n",
           "\ufeffx,y\r\n1.5,2\r\n-3,40\r\n",
           "x,y\r1.5,2\r-3,40\r",
           "\"x\",\"y\"\n\"1,5\",\"2\"\n\"-3\",\"40\"\n",
           "Results for x and y\n\nx,y\n1.5,2\n\n-3,40\n\n",
           "Results for x and y\nx y\n1.5 2\n-3 40\n",
           "sep=;\nx;y\n1.5;2\n-3;40\n",
           "Report,,\n,x,y\n0,1.5,2\n1,-3,40\n",
           "# x y\n1.5e0 +2\n\u22123 4E1\n",
           " X , Y\u00a0\n1.5 , 2\n-3,40\u00a0\n",
           "note,y,x\n\"a, \"\"b\"\"\nc\",2,1.5\n5\" nail,40,-3\n",
           "x,y\n1.5,2,\n-3,40,\n",
           "\"x\" \"y\"\n\"1\" 1.5 2\n\"2\" -3 40\n",
           "x\ty\nfirst\t1.5\t2\nsecond\t-3\t40\n",
       }) {
    CAPTURE(text);
    const Table table = Read(text);
    CHECK(table.columns()[0].values == std::vector<double>{1.5, -3});
    CHECK(table.columns()[1].values == std::vector<double>{2, 40});
  }
}

TEST_CASE("Missing cells are NaN") {
  const Table table = Read("x,y\n,1\nNA,1\nnan,1\n-999.0,1\n?,1\ninf,1\n",
                           {.required = {"x", "y"}, .missing = {"-999", "?", "inf"}});
  REQUIRE(table.columns()[0].values.size() == 6);
  for (const double value : table.columns()[0].values) CHECK(std::isnan(value));

  const Table column = Read("y\n1,5\n\n2\n\n", {.required = {"y"}, .optional = {"x"}});
  REQUIRE(column.columns().size() == 1);
  REQUIRE(column.columns()[0].values.size() == 3);
  CHECK(column.columns()[0].values[0] == 1.5);
  CHECK(std::isnan(column.columns()[0].values[1]));
}

TEST_CASE("Bad and ambiguous files are refused with their cause") {
  CHECK_REFUSES(Read("x,y\n1,2\n\n3,4kg\n"),
                "t.csv: line 4, column \"y\": \"4kg\" is not a number");
  CHECK_REFUSES(Read("n,x,y\n\"a\nb\",1,2\nc,1e999,2\n"),
                "line 4, column \"x\": \"1e999\" is not finite");
  CHECK_REFUSES(Read("A title\nx;z\n1;2\n"), "no column \"y\"; the columns are \"x\", \"z\"");
  CHECK_REFUSES(Read("1,2\n3,4\n"), "needs a header line");
  CHECK_REFUSES(Read("x,y,x\n1,2,3\n"), "columns 1 and 3 are both named");
  CHECK_REFUSES(Read("x,y\n1,2\n1,5,2\n"), "line 3 has 3 cells, but the header has 2");
  CHECK_REFUSES(Read("x,y\n1,2\n1\n"), "line 3 has 1 cells");
  CHECK_REFUSES(Read("x,y\n1,2\n\"3,4\n"), "line 3: a quoted cell");
  CHECK_REFUSES(Read("x,y\n\"1,234\",2\n999,3\n"), "thousands separator");
  CHECK_REFUSES(Read("x;y\n1.5;2\n2,5;2\n"), "use one decimal mark");
  CHECK_REFUSES(Read("\xff\xfex\0,\0y\0"s), "UTF-16");
  CHECK_REFUSES(Read("x;y\n1.195;2\n"), "thousands separator; give the decimal mark in --decimal");
  CHECK_REFUSES(Read("x,y,z\n1,2,3,4\n"), "line 2 has 4 cells");
  CHECK_REFUSES(Read("x y\n1 2 3\n1 4 5\n"), "they are not row names");
  CHECK_REFUSES(Read("x,Gr\xf6\xdf\n1,2\n"), "not UTF-8");
  CHECK_REFUSES(Read(""), "empty");
  CHECK_REFUSES(Read("x,y\n1,2\n", {.required = {"x", "X"}}), "asked for twice");
}

TEST_CASE("A column of words is a category, and a stray word names its line") {
  const TableOptions options{.required = {"x", "y"}, .contents = {{"y", Content::kEither}}};
  std::vector<Column> columns = Read("x,y\n1,pear\n2,NaN\n3, fig\n4,pear\n", options).TakeColumns();
  CHECK(DropIncomplete(columns) == 1);
  CHECK(columns[1].levels == std::vector<std::string>{"fig", "pear"});
  CHECK(columns[1].values == std::vector<double>{1, 0, 1});
  CHECK_REFUSES(Read("x,y\n1,pear\n2,3\n3,4\n", options),
                "line 2, column \"y\": \"pear\" is not a number");
  CHECK_REFUSES(Read("x,y\n1,3\n2,pear\n3,4\n", options),
                "line 3, column \"y\": \"pear\" is not a number");
}

TEST_CASE("Rows survive the boundaries between the pieces of a large file") {
  std::string text = "x,note,y\r\n";
  std::vector<double> expected;
  for (int i = 0; text.size() < (24 << 20); ++i) {
    text += std::to_string(i) + ",\"" + std::string(i % 61, 'a') + "\"\"\n\",7\r\n";
    expected.push_back(i);
  }
  const Table table = Read(text);
  CHECK((table.columns()[0].values == expected));
  std::int64_t last_line = 0;
  table.ForEachRow([&](std::span<const std::string_view>, std::int64_t line) { last_line = line; });
  CHECK(last_line == 2 * std::ssize(expected));
  CHECK_REFUSES(Read("x,y\n1,2\n\"" + std::string(19 << 20, 'a')),
                "line 3: the row is over 16 MiB");
}

TEST_CASE("A file that grows or shrinks between two passes is refused") {
  const std::filesystem::path path = testing::ScratchPath("live.csv");
  for (const int change : {-4, 4}) {
    std::string text = "x,y\n";
    while (text.size() < kMaxHeaderBytes + (2 << 20)) text += "1,2\n";
    WriteFile(path, text);
    const TableFile file(path, {{"x"}}, /*revisit=*/true);
    (void)file.Survey({});
    std::filesystem::resize_file(path, text.size() + change);
    CHECK_REFUSES(file.ForEachRow([](auto, auto) {}), "changed while");
  }
}

TEST_CASE("Formulas stay text, and numbers stay numbers") {
  CsvWriter writer;
  for (const char* cell : {"=1+1", "@a", "-2+3", "-2", "-", "a,\"b\""}) writer.Text(cell);
  CHECK(writer.text() == "'=1+1,'@a,'-2+3,-2,-,\"a,\"\"b\"\"\"");
  CHECK_REFUSES(CsvHeader({{"a", "mean", "mean"}}), "two columns named \"mean\"");
}

TEST_CASE("What is written reads back as the same levels") {
  const std::vector<std::string> levels = {"'=b", "'a", "+1 or more", "=a", "@", "NA"};
  CsvWriter writer;
  for (const std::string& level : levels) {
    writer.Text(level);
    writer.EndRow();
  }
  const Table table = Read(CsvHeader({{"-y"s}}) + writer.text(),
                           {.required = {"-y"}, .contents = {{"-y", Content::kEither}}});
  CHECK(table.columns()[0].levels == levels);
}

TEST_CASE("Random cells survive writing and reading") {
  Random random{1};
  for (int trial = 0; trial < 300; ++trial) {
    std::string cell = "a";
    for (int i = random.Integer(0, 6); i > 0; --i) cell += "b,\"\n\r;\t "[random.Integer(0, 7)];
    cell += 'z';
    const double number = random.Normal() * random.LogUniform(1e-150, 1e150);
    CsvWriter writer;
    writer.Text(cell);
    writer.Number(number);
    RecordReader reader(writer.text(), ',');
    REQUIRE(reader.Next());
    CHECK(reader.cells()[0] == cell);
    CHECK(ParseNumber(reader.cells()[1]) == number);
  }
}

}  // namespace
}  // namespace condop::io
