// The two papers together: graph transformers that condition from raw samples, or from a joint
// density known at scattered points, beside the plug-in estimate and operators on the grid.
#include <fmt/format.h>

#include "base/error.h"
#include "experiments/conditioning_paper/mixture_scores.h"

namespace condop::experiments {
namespace {

// A graph transformer may be tested on more tokens than it was trained on.
struct Options {
  int samples = 2000;
  int points = 256;
  int nodes = 64;

  CONDOP_SETTINGS(Options, samples, points, nodes)
};

void Complete(RunSettings& settings) {
  if (ReadMixtureData(settings.data).tokens())
    settings.architecture.merge_patch({{"dimension", 2}, {"query_dimension", 2}});
}

Results Test(const Trial& trial) {
  const auto options = ReadOptions<Options>(trial.options);
  const int parts = ReadMixtureData(trial.runs.front().settings.data).parts;
  const Learned cascade(DataFile("models/cascade_k3.safetensors"));
  Results results;
  for (const bool scattered : {false, true}) {
    std::vector<Estimator> estimators;
    for (const Run& run : trial.runs) {
      const MixtureData data = ReadMixtureData(run.settings.data);
      Require(data.parts == parts, "all the runs must have the same number of parts");
      if ((data.encoding == Encoding::kScattered) == scattered)
        estimators.push_back(FromModel(run.name, run.model));
    }
    const std::size_t own = estimators.size();
    estimators.push_back(
        FromModel(scattered ? "cascade_k3, on a spline" : "cascade_k3, on the KDE", cascade));
    estimators.push_back(Division(scattered ? "plug-in, on a spline" : "plug-in, no row empty"));
    if (!scattered) estimators.push_back(FlooredPlugIn());

    const int count = scattered ? options.points : options.samples;
    const TestSet test{
        ReadMixtureData({{"parts", parts}, {"nodes", options.nodes}, {"samples", count}}),
        scattered ? Access::kInterpolated : Access::kKde, trial.cases, trial.seed};
    const std::vector<Score> scores = test.Evaluate(estimators);
    Table& table = results.tables.emplace_back(fmt::format(
        "From {} {}: relative L1", count, scattered ? "values of the joint" : "samples"));
    for (std::size_t i = 0; i < scores.size(); ++i) {
      table.rows.push_back(scores[i].Row(parts));
      if (i < own) results.figures["graph_" + estimators[i].name] = test.MedianFigure(scores[i]);
    }
  }
  return results;
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunExperiment({"graph_conditioning", "Learns to condition from point clouds.", MixtureTask,
                        Test, "", Complete},
                       argc, argv);
}
