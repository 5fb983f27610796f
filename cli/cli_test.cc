#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "io/file.h"
#include "io/json.h"
#include "io/npy.h"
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
  CHECK(String(OnTrips("condition", "--at 8.2").out) ==
        Contains(fmt::format(" {:.1f} ", rows[1]["mean"].get<double>()).c_str()));

  const std::string hash =
      testing::Shell(R"(sha256sum <"$ROOT"/estimator/pretrained.safetensors)").out.substr(0, 64);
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
      "id,Hour,minutes,status,mean,mode,q0.5,pdf,mass,cdf\n'=a,12.5,22,ok,"));
  CHECK(String(outcome.out) == Contains("\n\"b,c\",NA,22,missing,,,,,,\nd,30,,extrapolated,"));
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
  refused(Condop("condition clash.csv --target mean"), "--given");
  refused(Condop("condition absent.csv --target a --given b"), "absent.csv");
  refused(Condop("condition clash.csv --target mean --given hour"),
          "clash.csv: there are 1 usable rows");
  refused(Condop("condition clash.csv --target mean --given a,b"),
          "--given takes one numeric column");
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

}  // namespace
}  // namespace condop::cli
