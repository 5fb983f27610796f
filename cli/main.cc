#include <fmt/format.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "cli/commands/commands.h"
#include "cli/output/report.h"
#include "estimator/pretrained.h"
#include "io/terminal/program.h"

namespace condop::cli {
namespace {

// Without `saved`, DATA cannot be a saved fit.
void AddTable(CLI::App& command, Arguments& a, bool saved) {
  command
      .add_option("DATA", a.data,
                  fmt::format("A table with a header line{}; - reads standard input",
                              saved ? ", or a saved fit" : ""))
      ->required()
      ->type_name("");
  command.add_option("--target", a.target, "The column to describe, or up to 20 jointly")
      ->required(!saved)
      ->type_name("A,B,...");
  command.add_option("--given", a.given, "The columns to condition on; by default all the others")
      ->type_name("A,B,...");
  command.add_option("--effort", a.effort, "Default full; quick is a cheaper fit of many givens")
      ->check(CLI::IsMember({"full", "quick"}))
      ->type_name("");
  command
      .add_option("--categorical", a.categorical,
                  "Givens that are categories, whatever their cells")
      ->type_name("A,B");
  command.add_option("--weights", a.weights, "A column of importance weights")->type_name("COLUMN");
  command
      .add_option("--exposure", a.exposure, "A positive column to which the mean is proportional")
      ->type_name("COLUMN");
  command
      .add_option("--bounds", a.bounds, "A target's support; inf is allowed. Repeat it for several")
      ->allow_extra_args(false)
      ->type_name("[NAME=]LO,HI");
  command
      .add_option("--target-type", a.target_type,
                  "Default auto, which finds counts and point masses")
      ->check(CLI::IsMember({"auto", "continuous", "discrete", "count"}))
      ->type_name("");
  command.add_option("--missing", a.missing, "Cells that mean missing, beside the usual ones")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("V,V");
  command
      .add_option("--decimal", a.decimal,
                  "The decimal mark, where a cell such as 1.195 could mean thousands")
      ->type_name(".|,");
  command.add_option("--model", a.model, "An operator to use instead of the built-in one")
      ->type_name("FILE");
}

void AddAt(CLI::App& command, Arguments& a) {
  command.add_option("--at", a.at, "A value of the given, or A=1,B=2; repeat for more")
      ->allow_extra_args(false)
      ->type_name("V");
}

CLI::Option* AddRows(CLI::App& command, Arguments& a) {
  return command.add_option("--rows", a.rows, "A table with the given column")->type_name("NEW");
}

void AddLevels(CLI::App& command, Arguments& a) {
  command.add_option("--quantiles", a.quantiles, "Default 0.05,0.5,0.95")->type_name("P,P");
  command.add_option("--hdr", a.hdr, "Probabilities of highest-density regions")->type_name("P,P");
  command.add_option("--above", a.above, "Add the probability of exceeding each value")
      ->type_name("V,V");
  command.add_option("--shortfall", a.shortfall, "Add the mean beyond each of these quantiles")
      ->type_name("P,P");
}

CLI::Option* AddGroups(CLI::App& command, Arguments& a) {
  return command
      .add_option("--groups", a.groups, "Rows that share this column's value are held out together")
      ->type_name("COLUMN");
}

void AddBandsAndGrid(CLI::App& command, Arguments& a) {
  command.add_option("--bands", a.bands, "Add confidence bands of this probability")
      ->type_name("P");
  AddGroups(command, a)->needs("--bands");
  command.add_option("--grid", a.grid, "Export the densities at N even values of the target")
      ->type_name("LO,HI,N");
  command.add_option("--out", a.out, "Where --grid writes: .csv or .npy")->type_name("FILE");
}

void AddOutput(CLI::App& command, Arguments& a, const std::vector<std::string>& formats) {
  command.add_option("--plot", a.plot, "Draw a figure: .png or .svg")->type_name("FILE");
  command.add_option("--format", a.format, "Default table")
      ->check(CLI::IsMember(formats))
      ->type_name("");
}

void AddReport(CLI::App& command, Arguments& a) {
  AddAt(command, a);
  AddLevels(command, a);
  AddOutput(command, a, {"table", "csv", "json"});
}

void AddExact(CLI::App& command, Arguments& a) {
  command.add_option("JOINT", a.data, "A two-dimensional .npy array")->required()->type_name("");
  command.add_option("--target-range", a.target_range, "The target's first and last node")
      ->required()
      ->type_name("LO,HI");
  command.add_option("--given-range", a.given_range, "The given's first and last node")
      ->required()
      ->type_name("LO,HI");
  command
      .add_option("--target-axis", a.target_axis,
                  "The array's axis along which the target runs; default 0")
      ->check(CLI::IsMember({0, 1}))
      ->type_name("");
  command.add_flag("--log", a.log, "The array holds log densities");
  command
      .add_option("--out", a.out,
                  "Write the conditional densities: at each --at, or else at every node")
      ->type_name("FILE.npy");
  AddReport(command, a);
}

int Main(int argc, char** argv) {
  // A small table takes milliseconds, of which page faults and a thread's start would be a third.
  ReserveHeap();
  ParallelFor(2, [](std::int64_t) {});
  CLI::App app("The distribution of one column, the target, given others.", "condop");
  app.require_subcommand(0, 1);
  app.set_version_flag("--version", [] {
    return fmt::format(
        "condop {}\nmodel sha256 {}\nmodel for two givens sha256 {}\ninstruction set {}", kVersion,
        estimator::Pretrained::Shipped(1).Hash(), estimator::Pretrained::Shipped(2).Hash(),
        estimator::InstructionSet());
  });
  Arguments a;

  CLI::App& fit =
      *app.add_subcommand("fit", "Fit a table once, and save that for the next three commands");
  AddTable(fit, a, /*saved=*/false);
  fit.add_option("--out", a.out, "The file to write")->required()->type_name("FIT.condop");

  CLI::App& condition =
      *app.add_subcommand("condition", "Summarise and draw the conditional distribution");
  AddTable(condition, a, /*saved=*/true);
  AddReport(condition, a);
  AddBandsAndGrid(condition, a);

  CLI::App& predict =
      *app.add_subcommand("predict", "Summarise it for each row of another table, as CSV");
  AddTable(predict, a, /*saved=*/true);
  AddRows(predict, a)->required();
  AddLevels(predict, a);
  AddBandsAndGrid(predict, a);

  CLI::App& sample = *app.add_subcommand("sample", "Draw from it, as CSV");
  AddTable(sample, a, /*saved=*/true);
  AddAt(sample, a);
  AddRows(sample, a);
  sample.add_option("--count", a.count, "Draws for each value or row")->required()->type_name("N");
  sample.add_option("--seed", a.seed, "Default 0")->type_name("S");

  CLI::App& check =
      *app.add_subcommand("check", "Score it on unseen rows, and say if they contradict it");
  AddTable(check, a, /*saved=*/false);
  check.add_option("--test", a.rows, "Rows to score, in place of cross-validation")
      ->type_name("FILE");
  check
      .add_option("--split", a.split,
                  "Default auto, which holds out blocks if neighbouring rows depend on each other")
      ->check(CLI::IsMember({"auto", "random", "ordered"}))
      ->type_name("");
  AddGroups(check, a)->excludes("--test");
  AddOutput(check, a, {"table", "json"});

  CLI::App& exact =
      *app.add_subcommand("exact", "Condition a joint density that is known on a grid");
  AddExact(exact, a);

  return io::RunProgram(app, argc, argv, [&] {
    Require(!app.get_subcommands().empty(),
            "choose a command: fit, condition, predict, sample, check or exact\nRun with --help "
            "for more.");
    CheckFiles(a);
    if (fit) RunFit(a);
    if (condition) RunCondition(a);
    if (predict) RunPredict(a);
    if (sample) RunSample(a);
    if (check) RunCheck(a);
    if (exact) RunExact(a);
    return 0;
  });
}

}  // namespace
}  // namespace condop::cli

int main(int argc, char** argv) { return condop::cli::Main(argc, argv); }
