#include <algorithm>
#include <cmath>
#include <numeric>

#include "experiments/episodes.h"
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
double Median(const std::string& model) {
  const testing::Outcome outcome = Shell(
      R"("$ROOT"/cli/condop condition "$ROOT"/examples/simulated_commutes.csv --target minutes )"
      "--given hour --at 8 --format json --model " +
      model);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return io::ParseJson(outcome.out)["conditionals"][0]["quantiles"]["0.5"];
}

TEST_CASE("Episodes are finite, normalised and repeatable") {
  const estimator::Recipe recipe{.target_cells = 16, .given_cells = 8, .max_rows = 300};
  const Episodes episodes = DrawEpisodes(recipe, 500, 20, 1, 2);
  CHECK(std::ranges::all_of(episodes.inputs.values, [](float v) { return std::abs(v) < 30; }));
  CHECK(std::accumulate(episodes.fresh.values.begin(), episodes.fresh.values.end(), 0.0) ==
        testing::Near(500, 1e-3));
  CHECK(DrawEpisodes(recipe, 4, 20, 1, 2).inputs == DrawEpisodes(recipe, 4, 20, 1, 2).inputs);
  CHECK(DrawEpisodes(recipe, 4, 20, 1, 2).inputs != DrawEpisodes(recipe, 4, 20, 1, 3).inputs);
}

TEST_CASE("A table whose cells are narrower than rounding gives a finite input") {
  // One table in about 60,000 is like this, and this batch holds one.
  CHECK(std::ranges::all_of(DrawEpisodes({}, 16, 3000, 1, 4136).inputs.values,
                            [](float v) { return std::isfinite(v); }));
}

TEST_CASE("The smoke preset learns, and condop applies its model") {
  REQUIRE(Shell(R"("$ROOT"/experiments/pretrain --preset smoke --out run)").status == 0);
  const io::Json record = Record(ScratchPath("run/model.safetensors"));
  CHECK(record["validation_loss"].get<double>() <
        record["initial_validation_loss"].get<double>() - 0.01);
  CHECK(Median("run/model.safetensors") == testing::Near(38, 6));
}

TEST_CASE("A misspelt preset key is refused") {
  io::WriteFile(ScratchPath("typo.json"), R"({"train": {"step": 5}})");
  const testing::Outcome outcome =
      Shell(R"("$ROOT"/experiments/pretrain --preset typo.json --out x)");
  CHECK(outcome.status == 2);
  CHECK(String(outcome.err) == Contains("typo.json: unknown key \"train.step\""));
}

TEST_CASE("The shipped weights are small, and come from the cpu preset") {
  CHECK(std::filesystem::file_size("estimator/pretrained.safetensors") < 2'000'000);
  const io::Json shipped = Record("estimator/pretrained.safetensors")["preset"].flatten();
  const io::Json preset =
      io::ParseJson(io::ReadFile("experiments/presets/pretrain_cpu.json")).flatten();
  for (const auto& [key, value] : preset.items()) CHECK_MESSAGE(shipped.at(key) == value, key);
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
  CHECK(Median("old/model.safetensors") == testing::Near(kStoredMedian, 0.05));
}

}  // namespace
}  // namespace condop::experiments
