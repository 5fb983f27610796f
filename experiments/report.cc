// Rebuilds the tables and figures from the experiments' folders.
#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "experiments/harness/results.h"
#include "io/terminal/program.h"

namespace condop::experiments {
namespace {

namespace fs = std::filesystem;

Results Collect(const std::vector<fs::path>& roots) {
  Results all;
  for (const fs::path& root : roots) {
    std::vector<fs::path> folders = {root};
    if (!fs::exists(root / "results.json")) folders.assign(fs::directory_iterator(root), {});
    std::erase_if(folders, [](const fs::path& f) { return !fs::exists(f / "results.json"); });
    Require(!folders.empty(), "{}: no finished experiment is there, as there is no results.json",
            root.string());
    std::ranges::sort(folders);
    for (const fs::path& folder : folders) {
      Results results = ReadResults(folder);
      const std::string name = fs::canonical(folder).filename();
      for (Table& table : results.tables)
        all.tables.push_back({name + ": " + table.title, std::move(table.rows)});
      for (auto& [figure, panels] : results.figures) {
        std::string unique = figure;
        for (int copy = 2; all.figures.contains(unique); ++copy)
          unique = fmt::format("{}_{}", figure, copy);
        all.figures[unique] = std::move(panels);
      }
    }
  }
  return all;
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop;
  CLI::App app("Rebuilds the tables and figures of finished experiments.", "report");
  std::vector<std::filesystem::path> folders;
  std::filesystem::path out;
  app.add_option("FOLDER", folders, "An experiment's folder, or a folder of them")->required();
  app.add_option("--out", out, "The folder for tables.md and the figures")->required();
  return io::RunProgram(app, argc, argv, [&] {
    const experiments::Results results = experiments::Collect(folders);
    Render(results, out);
    fmt::print("{}", Markdown(results.tables));
    return 0;
  });
}
