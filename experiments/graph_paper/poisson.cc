// Theorem 2 of the graph paper on rough inputs: A maps Dirac sources h on (0, 1) to the solution of
// -u'' = h with zero ends. A transformer sees N tokens of S_tau h, and learns A(S_tau h). Its error
// against A(h) is at most its own error plus the regulariser's.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/parallel.h"
#include "experiments/harness/experiment.h"
#include "experiments/harness/fields.h"
#include "operators/graph_measure.h"

namespace condop::experiments {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using operators::GraphMeasure;

constexpr int kQueries = 256;
// Solutions have a root mean square near 0.17.
constexpr double kOutputScale = 6;

struct Resolution {
  double tau = 1.0 / 64;
  int points = 256;  // N.

  CONDOP_SETTINGS(Resolution, tau, points)
};

struct Options {
  std::vector<int> points = {16, 32, 64, 128, 256, 512};  // For the last run.

  CONDOP_SETTINGS(Options, points)
};

Resolution ReadResolution(const io::Json& json) {
  return WithContext("data", [&] {
    const auto r = ReadOptions<Resolution>(json);
    Require(r.tau > 0 && r.tau < 0.25, "tau must be between 0 and 0.25");
    RequireWithin("points", r.points, 2, 1'000'000);
    return r;
  });
}

// Evenly spaced, from a random start, so that no node is ever at a special place.
MatrixXd Nodes(int count, double offset) {
  return (Eigen::ArrayXd::LinSpaced(count, 0, count - 1) + offset).transpose() / count;
}

// By the Green's function min(x, s) (1 - max(x, s)).
MatrixXd Solve(const MatrixXd& places, const MatrixXd& masses, const MatrixXd& at) {
  MatrixXd u = MatrixXd::Zero(1, at.cols());
  for (Index j = 0; j < places.cols(); ++j)
    u.array() += masses(j) * at.array().min(places(j)) * (1 - at.array().max(places(j)));
  return u;
}

// One to four sources, anywhere, with standard normal charges.
class Sources {
 public:
  explicit Sources(Random& random) : places_(1, random.Integer(1, 4)), charges_(1, places_.cols()) {
    for (Index j = 0; j < places_.cols(); ++j) {
      places_(j) = random.Uniform();
      charges_(j) = random.Normal();
    }
    offset_ = random.Uniform();
  }

  [[nodiscard]] MatrixXd Exact(const MatrixXd& at) const { return Solve(places_, charges_, at); }

  // A(S_tau h), by the midpoint rule across each source's bump.
  [[nodiscard]] MatrixXd Regularised(double tau, const MatrixXd& at) const {
    constexpr int kNodes = 32;
    MatrixXd u = MatrixXd::Zero(1, at.cols());
    for (Index j = 0; j < places_.cols(); ++j) {
      const MatrixXd nodes = (2 * Nodes(kNodes, 0.5).array() - 1) * tau + places_(j);
      const GraphMeasure source = operators::Diracs(places_.col(j), charges_.col(j));
      u += Solve(nodes, Regularise(source, tau, nodes) * (2 * tau / kNodes), at);
    }
    return u;
  }

  // The values grow like 1 / tau, and are scaled to a mean square near 1.
  [[nodiscard]] Example Ask(const Resolution& r, const MatrixXd& at) const {
    const MatrixXd nodes = Nodes(r.points, offset_);
    const MatrixXd values = Regularise(operators::Diracs(places_, charges_), r.tau, nodes);
    return {Tokens({nodes, values * std::sqrt(r.tau)}), {}, Tokens({at})};
  }

 private:
  MatrixXd places_;
  MatrixXd charges_;
  double offset_;
};

Task MakeTask(const RunSettings& settings) {
  const Resolution r = ReadResolution(settings.data);
  return SeededTask(settings, CloudInput({"x", "value", "weight"}, r), [r](Random& random) {
    const Sources sources(random);
    const MatrixXd at = Nodes(32, random.Uniform());
    Example example = sources.Ask(r, at);
    example.target = Rows(kOutputScale * sources.Regularised(r.tau, at));
    return example;
  });
}

MatrixXd Estimate(const Learned& model, const Sources& sources, const Resolution& r,
                  const MatrixXd& at) {
  return Values(model.Apply(sources.Ask(r, at))).transpose() / kOutputScale;
}

io::Json Row(const Trial& trial, const Run& run, const Resolution& r) {
  const MatrixXd at = Nodes(kQueries, 0.5);
  Eigen::ArrayXXd squares(trial.cases, 4);
  ParallelFor(trial.cases, [&](std::int64_t i) {
    Random random = CaseRandom(Split::kTest, trial.seed, i);
    const Sources sources(random);
    const MatrixXd exact = sources.Exact(at);
    const MatrixXd smooth = sources.Regularised(r.tau, at);
    const MatrixXd estimate = Estimate(run.model, sources, r, at);
    squares.row(i) << exact.squaredNorm(), (smooth - exact).squaredNorm(),
        (estimate - smooth).squaredNorm(), (estimate - exact).squaredNorm();
  });
  const Eigen::ArrayXd errors = (squares.colwise().sum() / squares.col(0).sum()).sqrt();
  return {{"run", run.name},          {"layers", run.model.architecture().at("layers")},
          {"1 / tau", 1 / r.tau},     {"N", r.points},
          {"regulariser", errors[1]}, {"network", errors[2]},
          {"total", errors[3]}};
}

// The runs that differ from the last only in what `varied` names.
plot::Panel Curves(const char* title, const std::vector<io::Json>& rows, const char* varied,
                   const char* held) {
  std::vector<plot::Series> curves;
  for (const char* error : {"regulariser", "network", "total"}) {
    plot::Series curve{.colour = plot::Palette(curves.size()), .label = error};
    for (const io::Json& row : rows) {
      if (row[held] == rows.back()[held]) curve.points.push_back({row[varied], row[error]});
    }
    curves.push_back(std::move(curve));
  }
  return CurvePanel(title, {.label = varied, .logarithmic = varied != std::string("layers")},
                    {.label = "relative L2", .logarithmic = true}, curves);
}

Results Test(const Trial& trial) {
  Table runs{"Poisson's equation: L2 errors over all cases, relative to the solutions"};
  for (const Run& run : trial.runs)
    runs.rows.push_back(Row(trial, run, ReadResolution(run.settings.data)));
  const Run& last = trial.runs.back();
  const Resolution r = ReadResolution(last.settings.data);
  Table refined{"The last run, on other numbers of tokens"};
  for (const int points : ReadOptions<Options>(trial.options).points)
    refined.rows.push_back(Row(trial, last, ReadResolution({{"tau", r.tau}, {"points", points}})));
  return {{runs, refined},
          {{"poisson",
            {Curves("Depth", runs.rows, "layers", "1 / tau"),
             Curves("A finer regulariser", runs.rows, "1 / tau", "layers"),
             Curves("More tokens", refined.rows, "N", "run")}}}};
}

void Complete(RunSettings& settings) {
  settings.architecture.merge_patch({{"dimension", 1}, {"query_dimension", 1}});
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunExperiment({"poisson", "Learns to solve Poisson's equation for Dirac sources.",
                        MakeTask, Test, "", Complete},
                       argc, argv);
}
