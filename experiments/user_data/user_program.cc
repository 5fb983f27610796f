#include "experiments/user_data/user_program.h"

#include "base/error.h"
#include "experiments/harness/run_list.h"
#include "experiments/harness/run_options.h"
#include "io/file.h"

namespace condop::experiments {

int RunUserProgram(const UserProgram& program, int argc, char** argv) {
  CLI::App app(program.description, program.name);
  app.require_subcommand(1);
  RunOptions options;
  Files files;
  std::string run;
  std::string model;
  std::string out;
  bool flag = false;
  bool json = false;
  CLI::App* train = app.add_subcommand("train", "Train a model");
  CLI::App* evaluate = app.add_subcommand("evaluate", "Print a model's errors");
  CLI::App* apply = app.add_subcommand("apply", "Write a model's outputs");
  options.AddTo(*train);
  train->add_option("--run", run, "Which of the preset's runs; by default its first");
  if (!program.flag.empty()) train->add_flag(program.flag, flag, program.flag_help);
  for (CLI::App* command : {evaluate, apply}) {
    command->add_option("MODEL", model, "A model.safetensors")->required();
    command->add_option("--device", options.device, "cpu, cuda or cuda:N");
  }
  for (CLI::App* command : {train, evaluate, apply}) {
    for (const auto& [name, help, required] : program.files) {
      if (command != apply || name != "--outputs")
        command->add_option(name, files[name], help)->type_name("FILE.npy")->required(required);
    }
  }
  evaluate->add_flag("--json", json, "Print a list of rows");
  apply->add_option("--out", out, "The file to write")->type_name("FILE.npy")->required();

  return RunTraining(app, argc, argv, [&] {
    const neural::Compute compute = options.SelectCompute();
    if (!*train && neural::Rank() != 0) return 0;
    if (*train) {
      const RunList preset = ReadRuns(program.name, options.preset);
      Require(!preset.runs.empty(), "{}: there are no runs", options.preset);
      RunSettings settings = preset.Settings(run.empty() ? preset.runs.begin().key() : run);
      Require(settings.architecture.is_object(), "the run has no architecture");
      settings.train.seed = options.seed.value_or(settings.train.seed);
      const io::Json record =
          program.train(files, flag, settings, options.folder, compute).training();
      if (neural::Rank() != 0) return 0;
      fmt::print("Validation loss fell from {:.4g} to {:.4g}. The model is {}/model.safetensors.\n",
                 record["initial_validation_loss"].get<double>(),
                 record["validation_loss"].get<double>(), options.folder);
    } else if (*evaluate) {
      const Table table = program.evaluate(files, Learned(model, compute));
      fmt::print("{}", json ? io::DumpJson(table.rows, 1) + "\n" : Markdown({table}));
    } else {
      io::CheckDistinct("--out", out, model);
      for (const auto& [name, path] : files) io::CheckDistinct("--out", out, path);
      io::AtomicFile file(out);
      const io::NpyArray result = program.apply(files, Learned(model, compute));
      file.Write(io::NpyHeader(result.shape));
      file.Write(io::NpyData(result.values));
      file.Commit();
    }
    return 0;
  });
}

}  // namespace condop::experiments
