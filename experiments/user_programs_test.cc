// //experiments:functions and //experiments:clouds, as a user runs them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/random.h"
#include "io/arrays/npy.h"
#include "io/file.h"
#include "io/json.h"
#include "tools/testing/shell.h"
#include "tools/testing/testing.h"

namespace condop::experiments {
namespace {

using doctest::Contains;
using doctest::String;
using testing::ScratchPath;

// Only clouds takes --points.
testing::Outcome Program(const std::string& words) {
  const bool clouds = words.find("--points") != std::string::npos;
  return testing::Shell(
      fmt::format(R"("$ROOT"/experiments/{} {})", clouds ? "clouds" : "functions", words));
}

std::string Run(const std::string& words) {
  const testing::Outcome outcome = Program(words);
  REQUIRE_MESSAGE(outcome.status == 0, words, ": ", outcome.err);
  return outcome.out;
}

String Refusal(const std::string& words) {
  const testing::Outcome outcome = Program(words);
  CHECK_MESSAGE(outcome.status == 2, words);
  return outcome.err;
}

// The value is a function of the case's own random number, and of the place in the case.
void Save(const std::string& name, const std::vector<std::int64_t>& shape,
          const std::function<double(double, double)>& value, std::uint64_t seed = 0) {
  std::int64_t size = 1;
  for (std::size_t a = 1; a < shape.size(); ++a) size *= shape[a];
  Random random{seed};
  std::vector<double> values;
  for (std::int64_t i = 0; i < shape[0]; ++i) {
    const double a = random.Uniform(-1, 1);
    for (std::int64_t j = 0; j < size; ++j) values.push_back(value(a, (j + 0.5) / size));
  }
  io::WriteFile(ScratchPath(name), io::NpyHeader(shape) + std::string(io::NpyData(values)));
}

// A function, and its integral from 0.
double Wave(double a, double x) { return a * (1 + std::cos(3 * x)); }
double Integral(double a, double x) { return a * (x + std::sin(3 * x) / 3); }

double MedianError(const std::string& words) {
  return io::ParseJson(Run("evaluate --json " + words))[1].at("median");
}

TEST_CASE("Every family learns an integral, and applies it on a finer grid") {
  Save("f.npy", {60, 16}, Wave);
  Save("g.npy", {60, 16}, Integral);
  Save("z.npy", {60}, [](double a, double) { return a; });
  Save("f2.npy", {9, 32}, Wave, 1);
  Save("g2.npy", {9, 32}, Integral, 1);
  Save("z2.npy", {9}, [](double a, double) { return a; }, 1);
  for (const std::string run :
       {"fno", "no", "learned_basis", "tno", "patched_tno", "augno", "fullno"}) {
    CAPTURE(run);
    Run(fmt::format("train --preset smoke --run {0} --inputs f.npy --outputs g.npy --out {0} {1}",
                    run, run == "augno" ? "--vectors z.npy" : ""));
    const std::string words = fmt::format("{}/model.safetensors --inputs f2.npy {}", run,
                                          run == "augno" ? "--vectors z2.npy" : "");
    CHECK(MedianError(words + " --outputs g2.npy") < 0.4);
    Run("apply --out y.npy " + words);
    CHECK(io::ReadNpy(ScratchPath("y.npy")).shape == std::vector<std::int64_t>{9, 32});
    CHECK(MedianError(words + " --outputs y.npy") == 0);
  }
}

TEST_CASE("Units change nothing, with channels and two axes") {
  std::vector<std::vector<double>> answers;
  for (const double unit : {1.0, 1e-20}) {
    const double shift = unit == 1 ? 0 : 1e8;
    Save("f.npy", {20, 5, 6, 2}, [&](double a, double x) { return unit * (shift + Wave(a, x)); });
    Save("g.npy", {20, 5, 6, 3}, [&](double a, double x) { return Integral(a, x) / unit; });
    const std::string folder = fmt::format("unit{}", answers.size());
    Run("train --preset smoke --channels --inputs f.npy --outputs g.npy --out " + folder);
    Run(fmt::format("apply {}/model.safetensors --inputs f.npy --out y.npy", folder));
    answers.push_back(io::ReadNpy(ScratchPath("y.npy")).values);
    for (double& value : answers.back()) value *= unit;
  }
  REQUIRE(answers[0].size() == 20 * 5 * 6 * 3);
  for (std::size_t i = 0; i < answers[0].size(); i += 97)
    CHECK(answers[1][i] == testing::Near(answers[0][i], 0.01));
}

TEST_CASE("Bad files are refused by name, and nothing is overwritten") {
  Save("f.npy", {20, 8}, Wave);
  Save("g.npy", {20, 8}, Integral);
  Save("few.npy", {19, 8}, Integral);
  Save("coarse.npy", {20, 4}, Integral);
  Save("nan.npy", {20, 8}, [](double, double) { return NAN; });
  const std::string train = "train --preset smoke --out bad --inputs f.npy --outputs ";
  CHECK(Refusal(train + "few.npy") == Contains("few.npy has 19 cases"));
  CHECK(Refusal(train + "coarse.npy") == Contains("is on the grid [4]"));
  CHECK(Refusal(train + "nan.npy") == Contains("nan.npy: case 0 holds nan"));
  CHECK(Refusal(train + "g.npy --run augno") == Contains("--vectors"));
  Run(train + "g.npy");
  CHECK(Refusal(train + "f.npy") == Contains("another value of /objective/data/outputs"));
  CHECK(Refusal("apply bad/model.safetensors --inputs f.npy --out f.npy") ==
        Contains("would overwrite"));
  CHECK(Refusal("evaluate bad/model.safetensors --inputs f.npy --outputs coarse.npy") ==
        Contains("the model's output is on [8]"));
}

TEST_CASE("Every graph transformer learns from clouds of different sizes, and answers anywhere") {
  // Points run from 10 to 30, and each case lacks its own share of the last ones.
  const auto absent = [](double a, double x) { return x > 0.9 + a / 10; };
  Save("x.npy", {60, 24, 1}, [&](double a, double x) { return absent(a, x) ? NAN : 10 + 20 * x; });
  Save("f.npy", {60, 24}, Wave);
  Save("g.npy", {60, 24}, Integral);
  // Queries lie on a diagonal of the plane, and all cases share them.
  Save("q.npy", {1, 10, 2}, [](double, double x) { return 0.1 + 0.8 * x; });
  Save("h.npy", {60, 10}, [](double a, double x) { return Integral(a, 0.1 + 0.8 * x); });
  Save("q2.npy", {1, 17, 2}, [](double, double x) { return 0.2 + 0.6 * x; });
  Save("h2.npy", {60, 17}, [](double a, double x) { return Integral(a, 0.2 + 0.6 * x); });
  const std::string cloud = " --points x.npy --values f.npy";
  for (const std::string run : {"cross", "fiberwise", "full"}) {
    CAPTURE(run);
    Run(fmt::format("train --preset smoke --run {0} --out {0} --queries q.npy --outputs h.npy",
                    run) +
        cloud);
    CHECK(MedianError(run + "/model.safetensors --queries q2.npy --outputs h2.npy" + cloud) < 0.4);
  }
  Run("train --preset smoke --run same_domain --out same --outputs g.npy" + cloud);
  CHECK(MedianError("same/model.safetensors --outputs g.npy" + cloud) < 0.3);
  Run("apply same/model.safetensors --out y.npy" + cloud);
  const io::NpyArray x = io::ReadNpy(ScratchPath("x.npy"));
  const io::NpyArray y = io::ReadNpy(ScratchPath("y.npy"));
  CHECK(y.shape == std::vector<std::int64_t>{60, 24});
  CHECK(std::ranges::equal(x.values, y.values,
                           [](double a, double b) { return std::isnan(a) == std::isnan(b); }));

  Save("far.npy", {1, 3, 2}, [](double, double) { return 2; });
  const std::string apply = "apply cross/model.safetensors --out y.npy --points x.npy ";
  CHECK(Refusal(apply + "--values f.npy --queries far.npy") ==
        Contains("--queries: a point lies outside"));
  CHECK(Refusal(apply + "--queries q.npy") == Contains("--values: there are 0 channels"));
  CHECK(Refusal(apply + "--values h.npy --queries q.npy") == Contains("h.npy has 10 points"));
  CHECK(Refusal(apply + "--values f.npy --queries q.npy --weights f.npy") ==
        Contains("negative weight"));
  CHECK(Refusal("apply same/model.safetensors --out y.npy --queries q.npy" + cloud) ==
        Contains("no --queries"));
}

// These files are never regenerated: they stand for the models that users have stored.
TEST_CASE("A version 1 model of each family keeps its answer") {
  const std::string place = R"("$ROOT"/experiments/testdata/v1/families/)";
  for (const std::string run : {"fno", "no", "learned_basis", "tno", "patched_tno", "augno",
                                "fullno", "cross", "fiberwise", "full", "same_domain"}) {
    CAPTURE(run);
    const bool cloud =
        run == "cross" || run == "fiberwise" || run == "full" || run == "same_domain";
    const char* files = cloud            ? "--points {0}x.npy --values {0}f.npy"
                        : run == "augno" ? "--inputs {0}f.npy --vectors {0}z.npy"
                                         : "--inputs {0}f.npy";
    CHECK(MedianError(fmt::format("{0}{1}.safetensors --outputs {0}{1}.npy ", place, run) +
                      fmt::format(fmt::runtime(files), place)) < 1e-4);
  }
}

}  // namespace
}  // namespace condop::experiments
