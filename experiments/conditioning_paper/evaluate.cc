// Scores the committed models on fresh cases from the conditioning paper's distribution.
#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "experiments/conditioning_paper/mixture_scores.h"
#include "experiments/harness/presets.h"
#include "io/terminal/program.h"

namespace condop::experiments {
namespace {

struct Line {
  const char* task;
  std::map<std::string, std::string> files;  // By the model's name in the table.
  int parts;
  Access access;
};

Table Evaluate(std::uint64_t seed, int cases) {
  const std::vector<Line> lines = {
      {"samples_k3", {{"mixture_k3", "mixture_k3"}}, 3, Access::kSamples},
      {"samples_k1", {{"mixture_k1", "mixture_k1"}}, 1, Access::kSamples},
      {"exact_k3", {{"cascade_k3", "cascade_k3"}, {"fno", "fno_k3"}}, 3, Access::kExact},
      {"exact_k1", {{"fno", "fno_k1"}}, 1, Access::kExact}};
  Table table{fmt::format("Relative L1 on {} cases of seed {}", cases, seed)};
  for (const auto& [task, files, parts, access] : lines) {
    std::vector<Estimator> estimators;
    for (const auto& [name, file] : files)
      estimators.push_back(
          FromModel(name, Learned(DataFile(fmt::format("models/{}.safetensors", file)))));
    estimators.push_back(access == Access::kExact ? Division("exact division") : OracleMle());
    for (const Score& score : TestSet{{.parts = parts}, access, cases, seed}.Evaluate(estimators)) {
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
