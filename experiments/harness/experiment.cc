#include "experiments/harness/experiment.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/error.h"
#include "experiments/harness/run_list.h"
#include "experiments/harness/run_options.h"
#include "io/file.h"
#include "neural/training/folder_lock.h"

namespace condop::experiments {
namespace {

Table TrainingTable(const std::vector<Run>& runs) {
  Table table{"Training"};
  for (const auto& [name, settings, model] : runs) {
    const io::Json& record = model.training();
    table.rows.push_back({{"run", name},
                          {"family", model.architecture()["family"]},
                          {"parameters", model.CountParameters()},
                          {"steps", settings.train.steps},
                          {"batch", settings.batch},
                          {"seconds", std::lround(record.at("seconds").get<double>())},
                          {"device", record.at("device")},
                          {"threads", record.at("threads")},
                          {"first loss", record.at("initial_validation_loss")},
                          {"best loss", record.at("validation_loss")}});
  }
  return table;
}

}  // namespace

int RunExperiment(const Experiment& experiment, int argc, char** argv) {
  CLI::App app(experiment.description, experiment.name);
  RunOptions options;
  options.AddTo(app);
  std::vector<std::string> only;
  std::string models;
  app.add_option("--only", only, "Train just these runs, and test nothing");
  if (!experiment.borrows.empty()) {
    app.add_option("--models", models,
                   fmt::format("The folder of {}, to reuse its runs", experiment.borrows));
  }

  return RunTraining(app, argc, argv, [&] {
    const neural::Compute compute = options.SelectCompute();
    const std::filesystem::path folder = options.folder;
    RunList preset = ReadRuns(experiment.name, options.preset);
    Require(experiment.borrows.empty() == preset.models.empty(), "{}: models {}", options.preset,
            preset.models.empty() ? "must name a preset of " + experiment.borrows
                                  : "is not a setting of this experiment");
    if (!preset.models.empty()) preset.runs = ReadRuns(experiment.borrows, preset.models).runs;
    Require(!preset.runs.empty(), "{}: there are no runs", options.preset);
    for (const std::string& name : only) (void)preset.Settings(name);

    // Every run's data is checked before the first one trains.
    std::vector<std::tuple<std::string, RunSettings, Task>> planned;
    for (const auto& item : preset.runs.items()) {
      if (!only.empty() && !std::ranges::contains(only, item.key())) continue;
      RunSettings settings = preset.Settings(item.key());
      settings.train.seed = options.seed.value_or(settings.train.seed);
      WithContext(item.key(), [&] {
        if (experiment.complete) experiment.complete(settings);
        planned.emplace_back(item.key(), settings, experiment.task(settings));
      });
    }
    Trial trial{{}, preset.test_cases, preset.test_seed, preset.options};
    for (const auto& [name, settings, task] : planned) {
      if (neural::Rank() == 0) fmt::print(stderr, "Run {}\n", name);
      const std::filesystem::path place = models.empty() ? options.folder : models;
      trial.runs.push_back({name, settings, WithContext(name, [&] {
                              return Learn(settings, task, place / name, compute);
                            })});
      preset.runs[name] = trial.runs.back().model.training().at("preset");
    }
    if (!only.empty() || neural::Rank() != 0) return 0;

    Results results = experiment.test(trial);
    if (experiment.borrows.empty()) results.tables.push_back(TrainingTable(trial.runs));
    const neural::FolderLock lock(folder);
    Render(results, folder);
    WriteResults(results, folder);
    preset.defaults = io::Json::object();
    io::WriteFile(folder / "settings.json", io::DumpJson(preset, 2) + "\n");
    fmt::print("{}", Markdown(results.tables));
    return 0;
  });
}

}  // namespace condop::experiments
