#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <sstream>

#include "base/random.h"
#include "io/arrays/npy.h"
#include "io/file.h"
#include "io/json.h"
#include "io/table.h"
#include "tools/testing/shell.h"
#include "tools/testing/testing.h"

namespace condop::cli {
namespace {

using doctest::Contains;
using doctest::String;
using testing::Near;
using testing::Outcome;
using testing::ScratchPath;

constexpr std::string_view kTrips =
    R"("$ROOT"/examples/simulated_commutes.csv --target minutes --given hour)";

Outcome Condop(const std::string& words) { return testing::Shell("\"$ROOT\"/cli/condop " + words); }

Outcome OnTrips(std::string_view command, std::string_view options) {
  return Condop(fmt::format("{} {} {}", command, kTrips, options));
}

std::vector<double> Column(const Outcome& outcome, const std::string& name) {
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  io::WriteFile(ScratchPath("out.csv"), outcome.out);
  return io::Table(ScratchPath("out.csv"), {.required = {name}}).columns()[0].values;
}

void WriteJoint(const std::vector<double>& values) {
  io::WriteFile(ScratchPath("j.npy"), io::NpyHeader({{2, 3}}) + std::string(io::NpyData(values)));
}

TEST_CASE("The example's known answers appear in every format") {
  const io::Json json = io::ParseJson(
      OnTrips("condition", "--at 12.5 --at hour=8.2 --at -3 --hdr 0.8 --format json").out);
  const io::Json& rows = json["conditionals"];
  CHECK(json["rows"] == 2000);
  CHECK(rows[0]["quantiles"]["0.5"].get<double>() == Near(22.1, 0.5));
  CHECK(rows[1]["mean"].get<double>() == Near(34.1 + 0.45 * 20, 2));
  CHECK(rows[1]["hdr"]["0.8"].size() == 2);
  CHECK(rows[2]["status"] == "extrapolated");
  CHECK(Column(OnTrips("condition", "--at 8.2 --format csv"), "mean")[0] == rows[1]["mean"]);
  const std::string table = OnTrips("condition", "--at 8.2").out;
  std::istringstream line(table.substr(table.find(" ok ") + 4));
  int near = 0;
  double mean = 0;
  line >> near >> mean;
  CHECK(mean == Near(rows[1]["mean"], 0.05));

  const std::string hash =
      testing::Shell(R"(sha256sum <"$ROOT"/estimator/weights/pretrained.safetensors)")
          .out.substr(0, 64);
  CHECK(json["model_sha256"] == hash);
  CHECK(String(Condop("--version").out) == Contains(hash.c_str()));
}

TEST_CASE("A copy of the program draws with no environment, and needs only glibc") {
  const Outcome outcome = testing::Shell(fmt::format(
      R"(cp "$ROOT"/cli/condop alone && env -i ./alone condition {0} --plot p.png && env -i ./alone condition {0} --plot p.SVG)",
      kTrips));
  CHECK(outcome.status == 0);
  CHECK(io::ReadFile(ScratchPath("p.png")).starts_with("\x89PNG"));
  CHECK(String(io::ReadFile(ScratchPath("p.SVG"))) == Contains(">p(minutes | hour)</text>"));
  CHECK(testing::Shell("ldd alone | grep -q libc.so").status == 0);
  CHECK(testing::Shell(R"(ldd alone | grep -vE 'vdso|ld-linux|lib(c|m|pthread|dl|rt)\.so')")
            .out.empty());
}

TEST_CASE("predict answers each row in order, and keeps its cells") {
  io::WriteFile(ScratchPath("new.csv"),
                "id;Hour;minutes\n=a;12,5;22\n\"b,c\";NA;22\nd;30;\ne;12,5;1000\n");
  const Outcome outcome =
      OnTrips("predict", "--rows - --quantiles 0.5 --grid 0,100,1001 --out g.npy <new.csv");
  CHECK(outcome.out.starts_with(
      "id,Hour,minutes,status,mean,mode,q0.5,pdf,mass,cdf,z_score\n'=a,12.5,22,ok,"));
  CHECK(String(outcome.out) == Contains("\n\"b,c\",NA,22,missing,,,,,,,\nd,30,,extrapolated,"));
  const std::vector<double> cdf = Column(outcome, "cdf");
  REQUIRE(cdf.size() == 4);
  CHECK(cdf[0] == Near(0.48, 0.1));
  CHECK(std::isnan(cdf[2]));
  CHECK(cdf[3] == Near(1, 1e-9));

  const io::NpyArray grid = io::ReadNpy(ScratchPath("g.npy"));
  CHECK(grid.shape == std::vector<std::int64_t>{4, 1001});
  CHECK(grid.values[220] == Near(Column(outcome, "pdf")[0], 1e-12));
  CHECK(std::accumulate(&grid.values[0], &grid.values[1001], 0.0) / 10 == Near(1, 1e-3));
  CHECK(std::isnan(grid.values[1001]));
}

TEST_CASE("predict keeps the order across its blocks") {
  std::string text = "hour\n";
  for (int i = 0; i < 40000; ++i) text += i % 3 == 0 ? "8\n" : "12\n";
  io::WriteFile(ScratchPath("many.csv"), text);
  const std::vector<double> means = Column(OnTrips("predict", "--rows many.csv"), "mean");
  REQUIRE(means.size() == 40000);
  int wrong = 0;
  for (int i = 0; i < 40000; ++i) wrong += (means[i] > 30) != (i % 3 == 0) ? 1 : 0;
  CHECK(wrong == 0);
}

TEST_CASE("Draws follow the reported quantiles and the seed") {
  const Outcome outcome = OnTrips("sample", "--at 8 --count 20000 --seed 5");
  const double quantile =
      Column(OnTrips("condition", "--at 8 --quantiles 0.3 --format csv"), "q0.3")[0];
  const auto below =
      std::ranges::count_if(Column(outcome, "minutes"), [&](double x) { return x < quantile; });
  CHECK(static_cast<double>(below) / 20000 == Near(0.3, 0.015));  // 4.6 standard errors.
  CHECK(OnTrips("sample", "--at 8 --count 20000 --seed 5").out == outcome.out);
  CHECK(OnTrips("sample", "--at 8 --count 20000 --seed 6").out != outcome.out);

  io::WriteFile(ScratchPath("two.csv"), "minutes,hour\n1,8\n2,NA\n");
  const Outcome rows = OnTrips("sample", "--rows two.csv --count 2");
  CHECK(rows.out.starts_with("hour,status,minutes\n8,ok,"));
  CHECK(rows.out.ends_with("\nNA,missing,\nNA,missing,\n"));
}

// Sales are 0 with probability 0.4, and else 10, or 20 in the north, plus the price and noise.
void WriteShops() {
  Random random{3};
  std::string text = "sales,price,\"area, wide\",w\n";
  for (int i = 0; i < 1500; ++i) {
    const double price = random.Uniform(0, 4);
    const double sales = (i % 2 == 0 ? 20 : 10) + price + random.Normal();
    text += fmt::format("{},{},{},{}\n", random.Chance(0.4) ? 0 : sales, price,
                        i % 2 == 0 ? "north" : "=south", i % 2 == 0 ? 1 : 3);
  }
  io::WriteFile(ScratchPath("shops.csv"), text);
}

TEST_CASE("Two givens, a category, a point mass and weights go through every command") {
  WriteShops();
  const std::string two = R"( shops.csv --target sales --given 'price,"area, wide"' )";
  const io::Json json = io::ParseJson(
      Condop(
          "condition" + two +
          R"(--at '"area, wide=North",price=2' --at 2,east --quantiles 0.7 --format json --plot s.svg)")
          .out);
  const io::Json& north = json["conditionals"][0];
  CHECK(json["target_type"] == "mixed");
  CHECK(north["given"] == io::Json{2.0, "north"});
  CHECK(north["quantiles"]["0.7"].get<double>() == Near(22, 0.4));
  CHECK(north["point_masses"][0]["mass"].get<double>() == Near(0.4, 0.06));
  CHECK(json["conditionals"][1]["status"] == "extrapolated");

  io::WriteFile(ScratchPath("new.csv"),
                "\"area, wide\";price;sales\n=south;1,5;0\nNA;1;0\n7;1;0\n;;0\n");
  const Outcome rows = Condop("predict" + two + "--rows new.csv");
  CHECK(Column(rows, "mean")[0] == Near(0.6 * 11.5, 0.8));
  CHECK(Column(rows, "mass")[0] == Column(rows, "cdf")[0]);
  CHECK(String(rows.out) == Contains("\nNA,1,0,ok,"));
  CHECK(String(rows.out) == Contains("\n,,0,missing,"));
  CHECK(String(rows.out) == Contains("\n7,1,0,extrapolated,"));
  CHECK(String(Condop("sample" + two + "--at 1,=south --count 1").out) ==
        Contains("\n1,'=south,ok,"));
  CHECK(Condop("condition shops.csv --target sales --given 'area, wide' --plot c.png").status == 0);

  const Outcome weighted =
      Condop("condition shops.csv --target sales --given price --weights w --at 2 --format csv");
  CHECK(Column(weighted, "mean")[0] == Near(0.6 * 14.5, 0.6));
  CHECK(String(weighted.err) == Contains("effective sample size is 1200.0"));
}

TEST_CASE("A saved fit takes the place of its table") {
  WriteShops();
  const std::string table =
      R"( shops.csv --target sales --given 'price,"area, wide"' --missing -9 --weights w )";
  REQUIRE(Condop("fit" + table + "--out s.condop").status == 0);
  io::WriteFile(ScratchPath("new.csv"),
                "sales,\"area, wide\",price\n0,North,1\n21,north,-9\n12,'=south,3\n");
  for (const auto& [command, options] : {std::pair("condition", "--format json"),
                                         {"condition", "--at 1,east"},
                                         {"predict", "--rows new.csv --hdr 0.9"},
                                         {"sample", "--rows new.csv --count 5"}}) {
    const Outcome fresh = Condop(command + table + options);
    REQUIRE_MESSAGE(fresh.status == 0, fresh.err);
    CHECK(Condop(fmt::format("{} s.condop {}", command, options)).out == fresh.out);
    CHECK(Condop(fmt::format("{} - {} <s.condop", command, options)).out == fresh.out);
  }
  CHECK(Condop("condition s.condop --target Sales --plot saved.png").status == 0);
  for (const auto& [words, cause] :
       {std::pair("predict s.condop --rows new.csv --bands 0.9", "a saved fit has none"),
        {"condition s.condop --bounds 0,inf", "--bounds has no effect"},
        {"condition s.condop --target price", "a saved fit of \"sales\""},
        {"condition cut.condop", "cut.condop: the saved fit is truncated or damaged"},
        {"fit shops.csv --target sales --given price --out shops.csv", "overwrite"}}) {
    const Outcome outcome = testing::Shell(
        fmt::format(R"(head -c 999 s.condop >cut.condop; "$ROOT"/cli/condop {})", words));
    CHECK((outcome.status == 2 && outcome.out.empty()));
    CHECK(String(outcome.err) == Contains(cause));
  }
}

TEST_CASE("Dates are shown as dates, and the output reads back as its input did") {
  Random random{4};
  std::string text = "day;cost\n";
  for (int i = 0; i < 336; ++i) {
    text += fmt::format("2021-{:02}-{:02};1.{:03},{:02} €\n", 1 + i / 28, 1 + i % 28,
                        i + random.Integer(0, 9), random.Integer(0, 99));
  }
  io::WriteFile(ScratchPath("days.csv"), text);
  const std::string table = " days.csv --target cost --given day ";
  const Outcome july =
      Condop("condition" + table + "--at 2021-07-01T02:00+02:00 --format csv --plot d.svg");
  CHECK(String(july.out) == Contains("\n2021-07-01,ok,"));
  CHECK(Column(july, "q0.5")[0] == Near(1173, 3));
  CHECK(String(io::ReadFile(ScratchPath("d.svg"))) == Contains(">2021-07<"));
  REQUIRE(Condop("predict" + table + "--rows days.csv >own.csv").status == 0);
  CHECK(Condop("condition own.csv --target cost --given day").out ==
        Condop("condition" + table).out);
}

TEST_CASE("Without --given, every column but the identifiers goes through every command") {
  const std::string homes =
      R"( "$ROOT"/examples/simulated_homes.csv --target price --effort quick )";
  const Outcome fit = Condop("fit" + homes + "--out h.condop");
  CHECK(String(fit.err) == Contains("left out as identifiers: \"id\""));
  // The threads change no bit.
  CHECK(testing::Shell("OMP_NUM_THREADS=1 \"$ROOT\"/cli/condop fit" + homes +
                       "--out one.condop && cmp h.condop one.condop")
            .status == 0);
  const Outcome at = Condop(
      "condition h.condop --at area=60,district=centre --at area=120,district=centre --format csv "
      "--plot h.svg");
  CHECK(at.out.starts_with("area,rooms,district,built,sold,door,status,mean,"));
  CHECK(Column(at, "q0.5")[1] / Column(at, "q0.5")[0] == Near(std::pow(2, 0.9), 0.15));
  CHECK(String(io::ReadFile(ScratchPath("h.svg"))) ==
        Contains(">p(price | district, the rest held)<"));
  CHECK(Column(Condop("sample h.condop --at area=60 --count 9"), "price").size() == 9);
  const io::Json check = io::ParseJson(Condop("check" + homes + "--format json --plot c.png").out);
  CHECK(check["worth"][0]["nats"] > 0.2);
  CHECK(check["worth"][5]["nats"].get<double>() == Near(0, 0.01));
}

TEST_CASE("Bands enclose the estimate in every output") {
  io::WriteFile(ScratchPath("new.csv"), "hour,minutes\n12.5,22\n");
  const Outcome outcome =
      OnTrips("predict", "--rows new.csv --bands 0.9 --grid 22,23,2 --out b.npy");
  for (const std::string name : {"q0.5", "mean", "pdf"}) {
    CHECK(Column(outcome, name + "_lower")[0] < Column(outcome, name)[0]);
    CHECK(Column(outcome, name + "_upper")[0] > Column(outcome, name)[0]);
  }
  const io::NpyArray grid = io::ReadNpy(ScratchPath("b.npy"));
  CHECK(grid.shape == std::vector<std::int64_t>{1, 2, 3});
  CHECK(grid.values[2] == Column(outcome, "pdf_upper")[0]);
}

TEST_CASE("check ranks the estimates, and shows when the test rows differ") {
  const io::Json json = io::ParseJson(OnTrips("check", "--format json --plot check.png").out);
  CHECK(json["log_score"]["condop"] < json["log_score"]["plug_in"]);
  CHECK(json["log_score"]["plug_in"] < json["log_score"]["unconditional"]);
  CHECK(json["coverage"]["0.9"].get<double>() == Near(0.9, 0.025));
  CHECK(json["coverage_by_given"].size() == 5);
  io::WriteFile(ScratchPath("late.csv"), "hour,minutes\n12,60\n13,70\n");
  const io::Json late = io::ParseJson(OnTrips("check", "--test late.csv --format json").out);
  CHECK((late["coverage"]["0.9"] == 0 && late["pit_histogram"][9] == 1));
  CHECK((json["passed"] == true && json["split"] == "random"));
}

TEST_CASE("check holds out the groups that it is told, and says what went wrong") {
  // Each site has its own effect and its own value of y, which tells nothing of a new site.
  Random random{6};
  std::vector<std::pair<double, double>> sites(30);
  for (auto& site : sites) site = {random.Normal(), random.Normal()};
  std::string text = "x,y,site\n";
  std::string shifted = "x,y\n";
  for (int i = 0; i < 1500; ++i) {
    const int site = random.Integer(0, 29);
    const double x = 2 * sites[site].first + random.Normal();
    text += fmt::format("{},{},s{}\n", x, sites[site].second, site);
    shifted += fmt::format("{},{}\n", x + 1, sites[site].second);
  }
  io::WriteFile(ScratchPath("sites.csv"), text);
  io::WriteFile(ScratchPath("shifted.csv"), shifted);
  const std::string check = "check sites.csv --target x ";
  const io::Json grouped = io::ParseJson(Condop(check + "--groups site --format json").out);
  CHECK((grouped["given"] == "y" && grouped["split"] == "groups"));
  CHECK(grouped["gain_over"]["unconditional"]["nats"] < 0.05);
  const io::Json mixed = io::ParseJson(Condop(check + "--given y --format json").out);
  CHECK(mixed["gain_over"]["unconditional"]["nats"] > 0.3);
  const String verdict(Condop(check + "--given y --test shifted.csv").out);
  CHECK((verdict == Contains("Failed: ") && verdict == Contains("Overall, the mean of x is")));
  CHECK(String(Condop(check + "--groups site --split random").err) ==
        Contains("the groups decide"));
}

TEST_CASE("Tail summaries and z-scores are those of a normal") {
  Random random{5};
  std::string text = "x,y\n";
  for (int i = 0; i < 4000; ++i) text += fmt::format("{},{}\n", 10 + 2 * random.Normal(), i % 2);
  io::WriteFile(ScratchPath("normal.csv"), text);
  io::WriteFile(ScratchPath("new.csv"), "x,y\n12,0\n7,1\n-1e9,0\n1e9,0\n");
  const std::string options = " normal.csv --target x --given y --above -3,12 --shortfall 0.9 ";
  const Outcome rows = Condop("predict" + options + "--rows new.csv");
  CHECK(Column(rows, "above12")[0] == Near(0.1587, 0.02));
  CHECK(Column(rows, "shortfall0.9")[0] == Near(10 + 2 * 1.755, 0.2));
  const std::vector<double> z = Column(rows, "z_score");
  CHECK((z[0] == Near(1, 0.1) && z[1] == Near(-1.5, 0.1)));
  CHECK((z[2] < -6 && z[2] > -40 && z[3] > 6 && z[3] < 40));
  const io::Json json = io::ParseJson(Condop("condition" + options + "--at 0 --format json").out);
  CHECK(json["conditionals"][0]["above"]["12"] == Column(rows, "above12")[0]);
  CHECK(json["conditionals"][0]["shortfall"]["0.9"] == Column(rows, "shortfall0.9")[0]);
}

TEST_CASE("Counts with an exposure go through every command, and a saved fit") {
  // Poisson, at the rate 1 + 2 y.
  Random random{7};
  std::string text = "x,years,y\n";
  for (int i = 0; i < 4000; ++i) {
    const double y = random.Uniform();
    const double years = random.Uniform(0.2, 2);
    double time = 0;
    int count = 0;
    while ((time -= std::log(random.Uniform()) / (1 + 2 * y)) < years) ++count;
    text += fmt::format("{},{},{}\n", count, years, y);
  }
  io::WriteFile(ScratchPath("counts.csv"), text);
  const std::string table = " counts.csv --target x --exposure years ";
  REQUIRE(Condop("fit" + table + "--given years,y --out c.condop").status == 0);
  io::WriteFile(ScratchPath("new.csv"), "years,y,x\n0.5,0.5,0\n1.5,0.5,3\n");
  const Outcome rows = Condop("predict c.condop --rows new.csv --grid 0,3,7 --out h.npy");
  CHECK(Condop("predict" + table + "--rows new.csv").out == rows.out);
  CHECK(Column(rows, "mean")[0] == Near(1, 0.08));
  CHECK(Column(rows, "mean")[1] == Near(3 * Column(rows, "mean")[0], 0.03));
  CHECK(Column(rows, "mass")[0] == Near(std::exp(-1), 0.04));
  CHECK(io::ReadNpy(ScratchPath("h.npy")).values[0] == Column(rows, "mass")[0]);

  const io::Json json = io::ParseJson(
      Condop("condition" + table + "--at y=0.5,years=1 --format json --plot n.svg").out);
  CHECK((json["exposure"] == "years" && json["given"] == io::Json{"y", "years"}));
  CHECK(json["conditionals"][0]["point_masses"][2]["mass"].get<double>() ==
        Near(2 * std::exp(-2), 0.03));
  CHECK(String(io::ReadFile(ScratchPath("n.svg"))) == Contains(">p(x | y, years = 1)<"));
  CHECK(io::ParseJson(Condop("check" + table + "--format json").out)["passed"] == true);
  CHECK(String(Condop("condition c.condop --at y=1,years=-1").err) ==
        Contains("years: an exposure is -1"));
}

TEST_CASE("A bad exposure is refused by its cause") {
  for (const auto& [last, options, cause] :
       {std::tuple("1,1,0", "", "years: an exposure is 0"),
        {"-1,1,1", "", "with an exposure it must not be negative"},
        {"1,1,long", "", "\"long\" is not a number"},
        {"1,1,1", "--categorical years", "cannot be a category"}}) {
    std::string text = "x,y,years\n";
    for (int i = 0; i < 30; ++i) text += fmt::format("{},{},{}\n", i % 3, i, 1 + i % 4);
    io::WriteFile(ScratchPath("bad.csv"), text + last + "\n");
    const Outcome outcome =
        Condop(fmt::format("condition bad.csv --target x --exposure years {}", options));
    CHECK(outcome.status == 2);
    CHECK(String(outcome.err) == Contains(cause));
  }
}

TEST_CASE("predict reads every block of a long pipe as the whole of it shows") {
  // Only the last row shows that the commas are decimal marks, or is wrong.
  std::string rows = "hour\tnote\n";
  for (int i = 0; i < 20'000; ++i) rows += fmt::format("8,{:03}\t{:1000}\n", 100 + i % 7, i);
  const auto predict = [&](const char* last) {
    io::WriteFile(ScratchPath("long.tsv"), rows + last);
    return testing::Shell(
        fmt::format(R"(cat long.tsv | "$ROOT"/cli/condop predict {} --rows -)", kTrips));
  };
  const Outcome whole = predict("0,5\tlast\n");
  const std::vector<double> hours = Column(whole, "hour");
  REQUIRE(hours.size() == 20'001);
  CHECK((hours[0] == 8.1 && hours[19'999] == 8.1 && hours[20'000] == 0.5));
  const std::vector<double> means = Column(whole, "mean");
  CHECK(means[19'999] == means[0]);
  const Outcome refused = predict("late\tlast\n");
  CHECK((refused.status == 2 && refused.out.empty()));
  CHECK(String(refused.err) == Contains("line 20002"));
}

TEST_CASE("The archive holds a program that runs by itself") {
  const Outcome outcome = testing::Shell(
      R"(tar -xf "$ROOT"/cli/condop-linux-x86_64.tar.gz && cat condop/NOTICE && env -i condop/condop --version)");
  CHECK(outcome.status == 0);
  CHECK(String(outcome.out) == Contains("model sha256"));
}

TEST_CASE("exact divides along the axis that it names") {
  const std::string exact = "exact j.npy --target-range 0,1 --given-range -1,1 ";
  WriteJoint({2, 1, 0, 0, 1, 0});
  const io::Json json =
      io::ParseJson(Condop(exact + "--at -1 --hdr 0.75 --format json --plot e.png").out);
  CHECK(json["mass"].get<double>() == Near(1.5, 1e-14));
  CHECK(json["delta"] == 0);
  CHECK(json["conditionals"][0]["amplification"].get<double>() == Near(3, 1e-13));
  CHECK(json["conditionals"][0]["hdr"]["0.75"][0][1].get<double>() == Near(0.5, 1e-9));
  CHECK(String(Condop(exact + "--at 1").err) ==
        Contains("j.npy: --at: the marginal is zero at given = 1"));
  CHECK(Condop(exact + "--out k.npy").status == 2);
  CHECK_FALSE(std::filesystem::exists(ScratchPath("k.npy")));

  WriteJoint({-2000, -2000, -2000, 0, 0, -HUGE_VAL});
  CHECK(String(Condop(exact).err) ==
        Contains("index [0, 0] is -2000; a density cannot be negative"));
  CHECK(String(Condop(exact + "--log --target-axis 1 --out k.npy").out) ==
        Contains("Target: axis 1"));
  const io::NpyArray kernel = io::ReadNpy(ScratchPath("k.npy"));
  CHECK((kernel.shape == std::vector<std::int64_t>{2, 3} && !kernel.fortran_order));
  CHECK(kernel.values[1] == Near(1, 1e-12));
  CHECK(kernel.values[3] == Near(4.0 / 3, 1e-12));
}

TEST_CASE("Bad usage and input give status 2, a cause, and no result") {
  io::WriteFile(ScratchPath("clash.csv"), "hour,mean\n1,2\n");
  const auto refused = [](const Outcome& outcome, const char* cause) {
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(String(outcome.err) == Contains(cause));
  };
  io::WriteFile(ScratchPath("total.csv"), "n,x,y\na,1,2\nb,1,2\nc,1,2\nd,1,2\nTotal,4,8\n,,\n");
  refused(Condop("condition total.csv --target x --given y"),
          "total.csv: the last row looks like a total");
  refused(Condop(""), "choose a command");
  refused(Condop("condition clash.csv --target mean"), "no column is left to condition on");
  refused(Condop("condition absent.csv --target a --given b"), "absent.csv");
  refused(Condop("condition clash.csv --target mean --given hour"),
          "clash.csv: there are 1 usable rows");
  refused(Condop("condition clash.csv --target mean --given a" + std::string(1000, ',')),
          "1001 given columns");
  refused(Condop("condition clash.csv"), "A table needs --target");
  refused(OnTrips("condition", "--bounds 30,inf"), "outside the bounds 30,inf");
  refused(OnTrips("condition", "--bounds 3"), "--bounds takes LO,HI");
  refused(OnTrips("condition", "--at day=3"), "\"day\" is not a given column");
  refused(OnTrips("condition", "--bands 90"), "--bands: 90");
  refused(OnTrips("condition", "--at noon"), "--at: \"noon\"");
  refused(OnTrips("condition", "--at 1,5"), "repeat --at");
  refused(OnTrips("condition", "--quantiles 5,95"), "--quantiles: 5");
  refused(OnTrips("condition", "--plot p.pdf"), "--plot");
  refused(OnTrips("condition", "--plot absent/p.png"), "absent/p.png");
  refused(OnTrips("condition", "--out g.csv"), "--grid");
  refused(OnTrips("condition", "--model clash.csv"), "clash.csv: not a safetensors file");
  refused(OnTrips("condition", ">/dev/full"), "standard output");
  refused(OnTrips("predict", "--rows clash.csv"), "two columns named \"mean\"");
  refused(OnTrips("predict", "--rows clash.csv --grid 0,1,2 --out ./clash.csv"), "overwrite");
  refused(OnTrips("sample", "--count 1"), "--at or --rows");
  refused(OnTrips("sample", "--at 1 --count -1"), "--count");
}

TEST_CASE("Several targets go through every command, and a saved fit") {
  Random random{3};
  std::string text = "y,a,b\n";
  for (int i = 0; i < 400; ++i) {
    const double y = random.Normal();
    const double a = random.Uniform(2, 3);
    text += fmt::format("{},{},{}\n", y, a, y + 10 * a + 0.3 * random.Normal());
  }
  io::WriteFile(ScratchPath("two.csv"), text);
  const std::string table = " two.csv --target a,b --bounds a=2,3";
  REQUIRE(Condop("fit" + table + " --out two.condop").status == 0);
  const Outcome drawn = Condop("sample two.condop --at 1 --count 500");
  CHECK(drawn.out == Condop("sample" + table + " --at 1 --count 500").out);
  const std::vector<double> a = Column(drawn, "a");
  const std::vector<double> b = Column(drawn, "b");
  double squares = 0;
  for (int i = 0; i < 500; ++i) squares += std::pow(b[i] - 10 * a[i] - 1, 2) / 500;
  CHECK(std::sqrt(squares) == Near(0.3, 0.1));
  CHECK((std::ranges::min(a) >= 2 && std::ranges::max(a) <= 3));

  const std::vector<double> means =
      Column(Condop("condition two.condop --at 1 --format csv --plot two.svg"), "mean");
  CHECK((means[0] == Near(2.5, 0.06) && means[1] == Near(26, 0.6)));
  CHECK(String(io::ReadFile(ScratchPath("two.svg"))) == Contains("share of the draws"));
  const Outcome predicted = Condop("predict two.condop --rows two.csv");
  const std::vector<double> logs = Column(predicted, "log_likelihood");
  CHECK(std::reduce(logs.begin(), logs.end()) / 400 == Near(-0.215, 0.15));
  CHECK(Column(predicted, "b_q0.5").size() == 400);
  const io::Json report = io::ParseJson(Condop("check" + table + " --format json").out);
  CHECK(report["passed"] == true);
  CHECK(report["joint_coverage"]["0.9"]["observed"].get<double>() == Near(0.9, 0.05));

  for (const auto& [words, message] : {std::pair("--bounds 0,1", "must name its target"),
                                       {"--bounds y=0,1", "is not a target"},
                                       {"--bounds b=0,1", "b: the target holds"},
                                       {"--given a", "twice"},
                                       {"--exposure y", "single target"},
                                       {"--grid 0,1,5 --out g.csv", "single target"}}) {
    CHECK(String(Condop(fmt::format("condition two.csv --target a,b {}", words)).err) ==
          Contains(message));
  }
}

}  // namespace
}  // namespace condop::cli
