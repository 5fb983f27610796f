#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "experiments/pretraining/episodes.h"
#include "io/arrays/safetensors.h"
#include "io/file.h"
#include "io/json.h"
#include "neural/kernels/model_file.h"
#include "tools/testing/shell.h"
#include "tools/testing/testing.h"

namespace condop::experiments {
namespace {

using doctest::Contains;
using doctest::String;
using testing::ScratchPath;
using testing::Shell;

io::Json Record(const std::filesystem::path& model) {
  return kernels::ParseModel(io::ReadFile(model), kernels::InputKind::kSamples).training;
}

// Of the example's trips at 8 o'clock.
double Quantile(const std::string& model, double level) {
  const testing::Outcome outcome = Shell(fmt::format(
      R"("$ROOT"/cli/condop condition "$ROOT"/examples/simulated_commutes.csv --target minutes )"
      "--given hour --at 8 --format json --quantiles {} --model {}",
      level, model));
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return io::ParseJson(outcome.out)["conditionals"][0]["quantiles"].front();
}

double Median(const std::string& model) { return Quantile(model, 0.5); }

// By examples/simulate.py, 56% of those trips take 33.8 minutes, give or take 7%, and the others
// 19.8 more. The median lies in the gap, but the quartiles are sharp.
void CheckQuartiles(const std::string& model) {
  CHECK(Quantile(model, 0.25) == testing::Near(33.5, 1.5));
  CHECK(Quantile(model, 0.75) == testing::Near(52.9, 2.5));
}

TEST_CASE("Episodes are finite, normalised and repeatable") {
  for (const int givens : {1, 2}) {
    const Source source{{.givens = givens, .target_cells = 16, .given_cells = 8, .max_rows = 300},
                        20};
    const auto draw = [&](std::uint64_t index) {
      Random random{1, index};
      return DrawEpisode(source, random);
    };
    for (int index = 0; index < 400; ++index) {
      const Episode episode = draw(index);
      CHECK(std::ranges::all_of(episode.input.values, [](float v) { return std::abs(v) < 30; }));
      CHECK(std::reduce(episode.held_out.values.begin(), episode.held_out.values.end()) ==
            testing::Near(1, 1e-5));
    }
    CHECK(draw(2).input == draw(2).input);
    CHECK(draw(2).input != draw(3).input);
  }
}

TEST_CASE("Fine-tuning learns what a simulator's tables have in common") {
  // Whatever its units, every table has three narrow peaks, which 40 rows show only dimly.
  std::filesystem::create_directory(ScratchPath("tables"));
  Random random{2};
  for (int file = 0; file < 16; ++file) {
    std::string text = "x,y\n";
    for (int i = 0; i < 60; ++i)
      text +=
          fmt::format("{},{}\n", random.Integer(0, 2) + 0.1 * random.Normal(), random.Uniform());
    io::WriteFile(ScratchPath(fmt::format("tables/{}.csv", file)), text);
  }
  io::WriteFile(
      ScratchPath("short.json"),
      R"({"train": {"steps": 30, "optimizer": "muon", "validate_every": 30}, "batch": 4})");
  const std::string tune =
      R"("$ROOT"/experiments/pretrain --preset short.json --from shipped --samples tables --target x --given y --out tuned)";
  REQUIRE(Shell(tune).status == 0);
  const io::Json record = Record(ScratchPath("tuned/model.safetensors"));
  CHECK(record["validation_loss"].get<double>() <
        record["initial_validation_loss"].get<double>() - 0.01);
  CheckQuartiles("tuned/model.safetensors");
  CHECK(String(Shell("rm tables/3.csv && " + tune).err) ==
        Contains("another value of /objective/simulations"));
}

TEST_CASE("The smoke preset learns, and condop applies its model") {
  REQUIRE(Shell(R"("$ROOT"/experiments/pretrain --preset smoke --out run)").status == 0);
  const io::Json record = Record(ScratchPath("run/model.safetensors"));
  CHECK(record["validation_loss"].get<double>() <
        record["initial_validation_loss"].get<double>() - 0.01);
  CheckQuartiles("run/model.safetensors");

  // Even a finished run refuses a setting that it did not have.
  const auto again = [](const std::string& options) {
    return String(Shell(R"("$ROOT"/experiments/pretrain --preset smoke --out run )" + options).err);
  };
  REQUIRE(Shell(R"(mkdir own && cp "$ROOT"/examples/simulated_commutes.csv own)").status == 0);
  CHECK(again("--samples own --target minutes --given hour") == Contains("/objective/simulations"));
  CHECK(again("--precision bf16") == Contains("/objective/precision"));
}

TEST_CASE("A preset that names no version trains the latest") {
  REQUIRE(
      Shell(
          R"("$ROOT"/experiments/pretrain --preset "$ROOT"/experiments/testdata/v1/preset.json --out new)")
          .status == 0);
  CHECK(Record(ScratchPath("new/model.safetensors"))["preset"]["recipe"]["version"] == 3);
}

TEST_CASE("A misspelt preset key is refused") {
  io::WriteFile(ScratchPath("typo.json"), R"({"train": {"step": 5}})");
  const testing::Outcome outcome =
      Shell(R"("$ROOT"/experiments/pretrain --preset typo.json --out x)");
  CHECK(outcome.status == 2);
  CHECK(String(outcome.err) == Contains("typo.json: unknown key \"train.step\""));
}

TEST_CASE("The shipped weights are small, and come from their presets") {
  std::size_t bytes = 0;
  for (const char* suffix : {"", "_two"}) {
    const std::string model = fmt::format("estimator/weights/pretrained{}.safetensors", suffix);
    bytes += std::filesystem::file_size(model);
    const io::Json shipped = Record(model)["preset"].flatten();
    const io::Json preset =
        io::ParseJson(
            io::ReadFile(fmt::format("experiments/presets/pretrain_shipped{}.json", suffix)))
            .flatten();
    for (const auto& [key, value] : preset.items()) CHECK_MESSAGE(shipped.at(key) == value, key);
  }
  CHECK(bytes < 2'000'000);
}

// These files are never regenerated. A new format or recipe adds its own beside them.
TEST_CASE("A version 1 model keeps its answer, and a version 1 checkpoint resumes") {
  constexpr double kStoredMedian = 32.17414;
  CHECK(Median(R"("$ROOT"/experiments/testdata/v1/model.safetensors)") ==
        testing::Near(kStoredMedian, 1e-3));
  const testing::Outcome outcome = Shell(
      R"(mkdir old && cat "$ROOT"/experiments/testdata/v1/checkpoint.safetensors >old/checkpoint.safetensors && )"
      R"("$ROOT"/experiments/pretrain --preset "$ROOT"/experiments/testdata/v1/preset.json --out old)");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  // It goes on from step 60, with today's processes.
  CHECK(String(outcome.err) == Contains("has format version 1"));
  const auto history = [](const std::filesystem::path& folder) {
    return io::ParseJson(
        io::ParseSafetensors(io::ReadFile(folder / "checkpoint.safetensors")).metadata["history"]);
  };
  io::Json resumed = history(ScratchPath("old"));
  REQUIRE(resumed.size() == 4);
  resumed.erase(3);
  CHECK(resumed == history("experiments/testdata/v1"));
  CHECK(Median("old/model.safetensors") == testing::Near(kStoredMedian, 1));
}

TEST_CASE("A model with recipe 2 keeps its answer") {
  CHECK(Median(R"("$ROOT"/experiments/testdata/recipe2/model.safetensors)") ==
        testing::Near(30.827, 1e-3));
}

TEST_CASE("A model with recipe 3 keeps its answer") {
  // The hours are shifted so far that they get no logarithm, which is no part of the recipe.
  const testing::Outcome outcome = Shell(
      R"(awk -F, -v OFS=, 'NR > 1 { $1 += 100 } 1' "$ROOT"/examples/simulated_commutes.csv >late.csv && )"
      R"("$ROOT"/cli/condop condition late.csv --target minutes --given hour --at 108 --format json )"
      R"(--quantiles 0.5 --model "$ROOT"/experiments/testdata/recipe3/model.safetensors)");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(io::ParseJson(outcome.out)["conditionals"][0]["quantiles"].front().get<double>() ==
        testing::Near(37.7698, 1e-3));
}

}  // namespace
}  // namespace condop::experiments
