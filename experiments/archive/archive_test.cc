// The archive, unpacked and run with an empty environment on the pinned Python's PyTorch.
#include <string>

#include "tools/testing/shell.h"
#include "tools/testing/testing.h"

namespace condop::experiments {
namespace {

using doctest::Contains;
using doctest::String;
using testing::Outcome;
using testing::Shell;

void Unpack() {
  REQUIRE(Shell(R"(tar xzf "$ROOT"/experiments/archive/condop-training.tar.gz)").status == 0);
}

Outcome Run(const std::string& words) {
  return Shell(R"(env -i $(readlink -f "$ROOT/$PYTHON") condop-training/run )" + words);
}

TEST_CASE("The archive is small, and trains and evaluates from its own files") {
  CHECK(std::filesystem::file_size("experiments/archive/condop-training.tar.gz") < 50 << 20);
  Unpack();
  for (const char* words : {"pretrain --preset smoke --out run", "evaluate --cases 2"}) {
    const Outcome outcome = Run(words);
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
  }
  CHECK(exists(testing::ScratchPath("run/model.safetensors")));

  const std::string loaded =
      Shell("env -i LD_TRACE_LOADED_OBJECTS=1 condop-training/bin/pretrain").out;
  CHECK(String(loaded) == Contains("condop-training/bin/../lib/libstdc++.so.6"));
  CHECK(loaded.find("libmpi") == std::string::npos);
}

TEST_CASE("The check passes within the precision's rounding, and fails beyond a tolerance") {
  Unpack();
  const Outcome check = Run("check --device cpu --precision bf16 --widths 4 --batch 1 --steps 1");
  CHECK_MESSAGE(check.status == 0, check.out, check.err);
  CHECK(String(check.out) == Contains("width 4: "));
  const Outcome strict = Run("compare_devices --device cpu --precision bf16 --tolerance 1e-4");
  CHECK(strict.status == 1);
  CHECK(String(strict.out) == Contains("DIFFERS"));
}

TEST_CASE("Another release of PyTorch is refused") {
  Unpack();
  REQUIRE(Shell("echo 2.1 >condop-training/torch_version").status == 0);
  const Outcome outcome = Run("pretrain --preset smoke --out other");
  CHECK(outcome.status == 1);
  CHECK(String(outcome.err) == Contains("needs PyTorch 2.1, and"));
}

}  // namespace
}  // namespace condop::experiments
