// Trains, evaluates and applies a graph transformer on a user's own point clouds.
#include <fmt/format.h>

#include <limits>

#include "base/error.h"
#include "base/parallel.h"
#include "experiments/harness/fields.h"
#include "experiments/user_data/cloud_files.h"
#include "experiments/user_data/user_data.h"

namespace condop::experiments {
namespace {

using Eigen::ArrayXXd;
using std::int64_t;

// What a model file records of its data.
struct Layout {
  bool channels = false;  // Whether the outputs have an axis of channels.
  bool same_domain = false;
  Units points;
  Units values;
  Units queries;
  Units outputs;

  CONDOP_SETTINGS(Layout, channels, same_domain, points, values, queries, outputs)
};

// The sinusoids have period 2, so a point much further out would pass for one on the other side.
Eigen::MatrixXd Place(const char* option, const Units& units, const ArrayXXd& points) {
  return WithContext(option, [&] {
    Eigen::MatrixXd unit = units.Standard(points);
    Require((unit.array() - 0.5).abs().maxCoeff() <= 0.9,
            "a point lies outside the training points' box by over 40% of its size");
    return unit;
  });
}

Example MakeExample(const Cloud& cloud, const Layout& layout) {
  Require(!layout.same_domain || cloud.queries.cols() == cloud.points.cols(),
          "a same-domain model needs an output at every point");
  Eigen::MatrixXd tokens(cloud.points.rows() + cloud.values.rows() + 1, cloud.points.cols());
  tokens << Place("--points", layout.points, cloud.points),
      WithContext("--values", [&] { return layout.values.Standard(cloud.values); }),
      cloud.weights.matrix().transpose();
  Example example{Rows(tokens)};
  if (cloud.outputs.size() > 0)
    example.target =
        WithContext("--outputs", [&] { return Rows(layout.outputs.Standard(cloud.outputs)); });
  if (!layout.same_domain)
    example.vector = Tokens({Place("--queries", layout.queries, cloud.queries)});
  return example;
}

CloudFiles Read(const Files& files, bool same_domain) {
  Require(!same_domain || files.at("--queries").empty(),
          "a same-domain model answers at its points, and takes no --queries");
  return CloudFiles(files);
}

Learned Train(const Files& files, bool, RunSettings settings, const std::filesystem::path& folder,
              const neural::Compute& compute) {
  io::Json& architecture = settings.architecture;
  Require(architecture["family"] == "graph", "clouds need the graph family");
  const bool same_domain = architecture.value("query_dimension", io::Json(0)) == 0;
  const CloudFiles data = Read(files, same_domain);
  const HoldOut split(data.cases(), settings);
  std::vector<int64_t> all = split.training;
  all.insert(all.end(), split.validation.begin(), split.validation.end());
  const auto units = [&](Scaling scaling, ArrayXXd Cloud::* member) {
    // The box must hold the validation's points too.
    return MeasureUnits(scaling, scaling == Scaling::kRange ? all : split.training,
                        [&](int64_t i) { return data.Case(i).*member; });
  };
  const Layout layout{data.OutputsHaveChannels(),
                      same_domain,
                      units(Scaling::kRange, &Cloud::points),
                      units(Scaling::kStandard, &Cloud::values),
                      units(Scaling::kRange, &Cloud::queries),
                      units(Scaling::kStandard, &Cloud::outputs)};
  architecture["dimension"] = layout.points.shift.size();
  if (!same_domain) architecture["query_dimension"] = layout.queries.shift.size();
  settings.data = data.Hashes();

  std::vector<std::string> channels;
  for (std::size_t a = 0; a < layout.points.shift.size(); ++a)
    channels.push_back(fmt::format("x{}", a));
  for (std::size_t c = 0; c < layout.values.shift.size(); ++c)
    channels.push_back(fmt::format("value{}", c));
  channels.emplace_back("weight");
  const Source source = [&](int64_t i) {
    return WithContext(fmt::format("case {}", i),
                       [&] { return MakeExample(data.Case(i), layout); });
  };
  return Learn(std::move(settings), split.MakeTask(source, CloudInput(channels, layout)), folder,
               compute);
}

struct Answers {
  Answers(const Files& files, const Learned& model)
      : layout([&] {
          Require(
              model.input().domain.contains("queries") && model.input().domain.contains("outputs"),
              "the model was not trained by this program");
          return io::ReadSettings<Layout>(model.input().domain);
        }()),
        data(Read(files, layout.same_domain)),
        outputs(data.cases()) {
    ParallelFor(data.cases(), [&](int64_t i) {
      const Cloud cloud = data.Case(i);
      outputs[i] = WithContext(fmt::format("case {}", i), [&] {
        return layout.outputs.Restore(model.Apply(MakeExample(cloud, layout)));
      });
    });
  }

  Layout layout;
  CloudFiles data;
  std::vector<ArrayXXd> outputs;
};

Table Evaluate(const Files& files, const Learned& model) {
  const Answers answers(files, model);
  CaseErrors errors;
  for (int64_t i = 0; i < answers.data.cases(); ++i)
    errors.Add(answers.outputs[i], answers.data.Case(i).outputs);
  return errors.Summary();
}

io::NpyArray Apply(const Files& files, const Learned& model) {
  const auto [layout, data, outputs] = Answers(files, model);
  const int64_t channels = outputs.front().rows();
  io::NpyArray result{{data.cases(), data.queries(), channels}};
  result.values.resize(io::ElementCount(result.shape), std::numeric_limits<double>::quiet_NaN());
  for (int64_t i = 0; i < data.cases(); ++i) {
    ArrayXXd::Map(&result.values[i * data.queries() * channels], channels, data.queries())(
        Eigen::placeholders::all, data.Case(i).asked) = outputs[i];
  }
  if (!layout.channels) result.shape.pop_back();
  return result;
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunUserProgram(
      {"clouds",
       "Learns an operator from your own point clouds. NaN marks an absent point.",
       {{"--points", "[cases, N, coordinates], or [N, coordinates] for all cases", true},
        {"--values", "[cases, N] or [cases, N, channels]"},
        {"--weights", "Quadrature weights: [cases, N], or [N] for all cases"},
        {"--queries", "As --points; by default the points themselves"},
        {"--outputs", "At the queries: [cases, M] or [cases, M, channels]", true}},
       "",
       "",
       Train,
       Evaluate,
       Apply},
      argc, argv);
}
