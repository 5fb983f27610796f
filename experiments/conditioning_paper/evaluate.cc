// Scores the committed models on fresh cases from the conditioning paper's distribution.
#include <fmt/format.h>

#include <array>

#include "experiments/conditioning_paper/mixture_scores.h"
#include "experiments/harness/presets.h"
#include "io/terminal/program.h"

namespace condop::experiments {
namespace {

struct Line {
  const char* task;
  const char* model;
  int parts;
  Access access;
};

constexpr std::array<Line, 3> kLines = {{{"samples_k3", "mixture_k3", 3, Access::kSamples},
                                         {"samples_k1", "mixture_k1", 1, Access::kSamples},
                                         {"exact_k3", "cascade_k3", 3, Access::kExact}}};

Table Evaluate(std::uint64_t seed, int cases) {
  Table table{fmt::format("Relative L1 on {} cases of seed {}", cases, seed)};
  for (const auto& [task, name, parts, access] : kLines) {
    const Learned model(DataFile(fmt::format("models/{}.safetensors", name)));
    const TestSet test{{.parts = parts}, access, cases, seed};
    for (const Score& score :
         test.Evaluate({FromModel(name, model),
                        access == Access::kExact ? Division("exact division") : OracleMle()})) {
      table.rows.push_back({{"task", task}});
      table.rows.back().update(score.Row(parts));
      table.rows.back().erase("K");
    }
  }
  return table;
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop;
  CLI::App app("Scores the committed models, beside estimators that learn nothing.", "evaluate");
  std::uint64_t seed = 2;
  int cases = 1000;
  bool json = false;
  app.add_option("--seed", seed, "Of the test cases")->capture_default_str();
  app.add_option("--cases", cases)->check(CLI::Range(1, 1'000'000))->capture_default_str();
  app.add_flag("--json", json, "Print a list of rows");
  return io::RunProgram(app, argc, argv, [&] {
    const experiments::Table table = experiments::Evaluate(seed, cases);
    fmt::print("{}", json ? io::DumpJson(table.rows, 1) + "\n" : experiments::Markdown({table}));
    return 0;
  });
}
