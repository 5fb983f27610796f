// The experiments' programs, as a user runs them.
#include <fmt/format.h>

#include "experiments/harness/results.h"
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

std::string Run(const std::string& command) {
  const testing::Outcome outcome = testing::Shell(R"("$ROOT"/experiments/)" + command);
  REQUIRE_MESSAGE(outcome.status == 0, command, ": ", outcome.err);
  return outcome.out;
}

std::string Refusal(const std::string& command) {
  const testing::Outcome outcome = testing::Shell(R"("$ROOT"/experiments/)" + command);
  CHECK_MESSAGE(outcome.status == 2, command);
  return outcome.err;
}

// Runs the smoke preset, in which every loss must fall, and returns the first table's rows.
std::vector<io::Json> Smoke(const std::string& name, const std::string& options = "") {
  Run(fmt::format("{0} --preset smoke --out runs/{0} {1}", name, options));
  const Results results = ReadResults(ScratchPath("runs/" + name));
  CHECK(!results.figures.empty());
  for (const auto& figure : results.figures)
    CHECK(exists(ScratchPath(fmt::format("runs/{}/{}.png", name, figure.first))));
  if (options.empty()) {
    for (const io::Json& row : results.tables.back().rows)
      CHECK_MESSAGE(row.at("best loss") < row.at("first loss"), row.dump());
  }
  return results.tables.front().rows;
}

TEST_CASE("The tables of the paper, and the report") {
  const auto exact = Smoke("exact_joint");
  CHECK(exact.back().at("model") == "exact division");
  CHECK(exact.back().at("max, box") < 1e-12);
  const auto resolution = Smoke("resolution", "--models runs/exact_joint");
  CHECK(resolution.front().at("median, 12") == exact.front().at("median"));
  CHECK(resolution.front().at("median, 24") != exact.front().at("median"));
  CHECK(Smoke("kde", "--models runs/exact_joint").back().at("model") == "plug-in, floored");
  CHECK(!exists(ScratchPath("runs/kde/fno_k1")));

  CHECK(String(Run("report runs --out report")) == Contains("## kde: Trained on exact joints"));
  CHECK(io::ReadFile(ScratchPath("report/exact_fno_k1.png")) ==
        io::ReadFile(ScratchPath("runs/exact_joint/exact_fno_k1.png")));
  CHECK(String(Refusal("report report --out x")) == Contains("no results.json"));
}

TEST_CASE("The other experiments") {
  const auto samples = Smoke("samples");
  CHECK(samples.back().at("median") < samples.front().at("median"));
  CHECK(Smoke("in_context").size() == 3);
  for (const io::Json& row : Smoke("universality"))
    CHECK(row.at("worst searched") > row.at("worst tested"));
  const auto split = Smoke("whole_space");
  for (const char* term : {"e1, clip", "e2, output box", "e3, input box"})
    CHECK(split.back().at(term) < split.front().at(term).get<double>() / 10);
}

TEST_CASE("The graph paper's experiments") {
  CHECK(Smoke("teacher").size() == 3);
  CHECK(ReadResults(ScratchPath("runs/teacher")).tables[4].title == "The paper's findings");
  const auto poisson = Smoke("poisson");
  CHECK(poisson.back().at("regulariser") < 0.7 * poisson.front().at("regulariser").get<double>());
  CHECK(Smoke("graph_conditioning").front().at("model") == "samples");
}

TEST_CASE("A run that is killed again and again ends with the same weights") {
  io::WriteFile(ScratchPath("long.json"), R"({"runs": {"a": {
      "data": {"nodes": 8, "samples": 50, "encoding": "points"}, "loss": "mixture", "batch": 3,
      "architecture": {"family": "mixture", "parts": 2, "layers": 2, "width": 8},
      "training_cases": 40, "validation_cases": 3,
      "train": {"steps": 300, "schedule": "plateau", "patience": 1, "validate_every": 4}}}})");
  const std::string command = "samples --preset long.json --only a --out ";
  Run(command + "whole");
  for (const int lines : {3, 20, 41}) {
    const testing::Outcome outcome = testing::Shell(fmt::format(
        R"sh("$ROOT"/experiments/{}killed & while kill -0 $! && )sh"
        R"sh([ "$(cat killed/a/metrics.jsonl | wc -l)" -lt {} ]; do :; done; kill -9 $!; wait $!)sh",
        command, lines));
    if (lines == 3) REQUIRE(outcome.status == 137);
  }
  Run(command + "killed");
  const auto weights = [](const char* run) {
    return kernels::ParseModelFile(io::ReadFile(ScratchPath(run) / "a/model.safetensors")).weights;
  };
  CHECK(weights("killed") == weights("whole"));
}

TEST_CASE("Every cpu and paper preset is valid") {
  for (const char* name : {"exact_joint", "samples", "in_context", "universality", "whole_space",
                           "teacher", "poisson", "graph_conditioning"}) {
    for (const char* size : {"cpu", "paper"}) {
      io::Json preset =
          io::ParseJson(io::ReadFile(fmt::format("experiments/presets/{}_{}.json", name, size)));
      // Its own models and data, for one small step.
      for (io::Json& run : preset["runs"]) {
        run.merge_patch({{"batch", 1},
                         {"validation_cases", 1},
                         {"train", {{"steps", 1}, {"warmup_steps", 0}}}});
        if (run["architecture"].is_null()) run.erase("architecture");
        if (name == std::string("teacher")) run["data"]["points"] = 16;
        if (name == std::string("exact_joint")) run["data"]["nodes"] = 8;
      }
      preset["test_cases"] = 1;
      if (name == std::string("universality"))
        preset["options"] = {{"searches", 1}, {"search_steps", 1}};
      if (name == std::string("teacher")) preset["options"] = {{"queries", 8}, {"points", {16}}};
      io::WriteFile(ScratchPath("short.json"), preset.dump());
      CHECK(String(Run(fmt::format("{} --preset short.json --out short && rm -r short", name))) ==
            Contains("## Training"));
    }
  }
}

TEST_CASE("Bad presets are refused by name") {
  const auto refusal = [](const char* json) {
    io::WriteFile(ScratchPath("bad.json"), json);
    return String(Refusal("samples --preset bad.json --out bad"));
  };
  CHECK(refusal(R"({"runs": {"../a": {}}})") == Contains("only letters"));
  CHECK(refusal(R"({"runs": {"a": {"data": {"part": 3}}}})") == Contains("a: data: unknown key"));
  CHECK(refusal(R"({"runs": {"a": {"loss": "l7"}}})") == Contains("a: loss cannot be"));
  CHECK(refusal(R"({"runs": {"a": {"batch": null}}})") == Contains("a: batch must be of type"));
  CHECK(refusal(R"({"runs": {"a": {"data": {"encoding": "points", "scale": 2}}}})") ==
        Contains("only for the encodings density"));
  CHECK(refusal(R"({})") == Contains("no runs"));
  CHECK(String(Refusal("samples --preset smoke --only b --out bad")) ==
        Contains("it has mixture_k3"));
}

// The models also stand for their families' stored format, which must keep opening.
TEST_CASE("The committed models meet their targets on a new seed") {
  const io::Json rows = io::ParseJson(Run("evaluate --seed 41 --cases 100 --json"));
  std::map<std::string, double> medians;
  for (const io::Json& row : rows) {
    if (row["learned"] == true)
      medians[row[row["model"] == "fno" ? "task" : "model"]] = row["median"];
  }
  CHECK(medians.at("mixture_k3") < 0.14);
  // The median of 100 cases is uncertain by about 0.005.
  CHECK(medians.at("mixture_k1") < 0.07);
  CHECK(medians.at("cascade_k3") < 0.0158);
  CHECK(medians.at("exact_k3") < 0.0158);
  CHECK(medians.at("exact_k1") < 0.002);
}

}  // namespace
}  // namespace condop::experiments
