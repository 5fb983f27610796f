#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/arrays/safetensors.h"
#include "io/file.h"
#include "io/json.h"
#include "tools/testing/shell.h"
#include "tools/testing/testing.h"

namespace condop::experiments {
namespace {

using testing::ScratchPath;
using testing::Shell;

// The launcher and the ranks talk over this host's loopback and shared memory alone.
constexpr std::string_view kTwo =
    R"(HOME=$PWD OMP_NUM_THREADS=1 $(readlink -f "$ROOT/$MPIRUN") --allow-run-as-root --oversubscribe --bind-to none --mca mpi_yield_when_idle 1 --mca pml ob1 --mca btl self,sm -n 2 )";

std::string Run(std::string_view launcher, const std::string& words) {
  const testing::Outcome outcome =
      Shell(fmt::format(R"({}"$ROOT"/experiments/{})", launcher, words));
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return outcome.out;
}

template <class Values>
double Distance(const Values& a, const Values& b) {
  REQUIRE(a.size() == b.size());
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    largest = std::max<double>(largest, std::abs(a[i] - b[i]));
  return largest;
}

std::vector<float> Weights(const std::string& folder) {
  std::vector<float> all;
  for (const auto& [name, array] :
       io::ParseSafetensors(io::ReadFile(ScratchPath(folder) / "checkpoint.safetensors")).arrays) {
    if (name.starts_with("weights/"))
      all.insert(all.end(), array.values.begin(), array.values.end());
  }
  return all;
}

void WritePreset(const std::string& name, const std::string& experiment, const io::Json& changes) {
  io::Json preset =
      io::ParseJson(io::ReadFile(fmt::format("experiments/presets/{}_smoke.json", experiment)));
  preset.merge_patch(changes);
  io::WriteFile(ScratchPath(name), io::DumpJson(preset));
}

TEST_CASE("In float64, two ranks give the weights of one with twice the batch") {
  for (const char* optimizer : {"adamw", "muon"}) {
    const auto weights = [&](std::string_view launcher, int batch) {
      const std::string words =
          fmt::format("float64_steps {0} {1} {1}{0}{2}", batch, optimizer, launcher.size());
      return io::ParseJson(Run(launcher, words)).get<std::vector<double>>();
    };
    const std::vector<double> two = weights(kTwo, 3);
    CHECK(Distance(two, weights("", 6)) < 1e-8);
    CHECK(Distance(two, weights("", 3)) > 1e-3);
  }
}

TEST_CASE("The training programs agree likewise, also where a batch is short") {
  for (const int batch : {2, 4}) {
    const io::Json train = {{"steps", 10}, {"warmup_steps", 0}, {"validate_every", 5}};
    WritePreset("p.json", "pretrain", {{"batch", batch}, {"train", train}});
    WritePreset("u.json", "universality",
                {{"defaults", {{"batch", batch}, {"training_cases", 9}, {"train", train}}}});
    const std::string_view launcher = batch == 2 ? kTwo : "";
    Run(launcher, fmt::format("pretrain --preset p.json --out p{}", batch));
    Run(launcher, fmt::format("universality --preset u.json --out u{}", batch));
  }
  // Not its weights: the last bias has no gradient but rounding, which Adam magnifies.
  for (const char* loss : {"training_loss", "validation_loss"}) {
    const auto last = [&](const char* folder) {
      const std::string lines = io::ReadFile(ScratchPath(folder) / "metrics.jsonl");
      return io::ParseJson(lines.substr(lines.rfind('{')))[loss].get<double>();
    };
    CHECK(last("p2") == testing::Near(last("p4"), 1e-5));
  }
  const std::string run = io::ParseJson(io::ReadFile(ScratchPath("u.json")))["runs"].begin().key();
  CHECK(Distance(Weights("u2/" + run), Weights("u4/" + run)) < 1e-3);
}

TEST_CASE("Killing a rank fails the job, which then resumes to the same bits") {
  WritePreset("long.json", "pretrain",
              {{"batch", 2}, {"validation_batches", 1}, {"train", {{"steps", 400}}}});
  const std::string words = "pretrain --preset long.json --out ";
  // Rank 1 notes its process, and is killed once a checkpoint past step 0 exists.
  const testing::Outcome killed = Shell(fmt::format(
      R"({}sh -c 'echo $$ >pid$PMIX_RANK; exec "$0" "$@"' "$ROOT"/experiments/{}broken & job=$!; )"
      R"(while kill -0 $job && ! grep -qs '"step":30,' broken/metrics.jsonl; do sleep 0.02; done; kill -9 $(cat pid1); wait $job)",
      kTwo, words));
  CHECK(killed.status != 0);
  CHECK_FALSE(std::filesystem::exists(ScratchPath("broken/model.safetensors")));
  const std::string before = io::ReadFile(ScratchPath("broken/metrics.jsonl"));
  Run(kTwo, words + "broken");
  CHECK(io::ReadFile(ScratchPath("broken/metrics.jsonl")).starts_with(before));
  Run(kTwo, words + "whole");
  CHECK(Distance(Weights("broken"), Weights("whole")) == 0);
}

TEST_CASE("A launcher whose copies could not reach each other is refused") {
  const std::string words = "pretrain --preset smoke --out launched";
  for (const char* variable : {"PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const testing::Outcome outcome =
        Shell(fmt::format(R"({}=2 "$ROOT"/experiments/{})", variable, words));
    CHECK(outcome.status != 0);
    CHECK(outcome.err.contains("srun --mpi=pmix"));
  }
  CHECK_FALSE(std::filesystem::exists(ScratchPath("launched")));
  Run("SLURM_STEP_NUM_TASKS=1 ", words);
}

TEST_CASE("A second process cannot write into a live run's folder") {
  WritePreset("endless.json", "pretrain", {{"train", {{"steps", 1'000'000}}}});
  // The first is paused, so whatever changes is the second's doing.
  const testing::Outcome outcome = Shell(
      R"(run() { exec "$ROOT"/experiments/pretrain --preset endless.json --out live; }; run & job=$!; )"
      R"(while kill -0 $job && [ ! -e live/settings.json ]; do sleep 0.02; done; kill -STOP $job; )"
      R"(sleep 0.5; ls -li live >before; (ulimit -t 60; run); status=$?; ls -li live >after; )"
      R"(kill -9 $job; exit $status)");
  CHECK(outcome.status != 0);
  CHECK(outcome.err.contains("live is in use by a run that is still going"));
  CHECK(io::ReadFile(ScratchPath("before")) == io::ReadFile(ScratchPath("after")));
}

}  // namespace
}  // namespace condop::experiments
