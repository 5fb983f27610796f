// Theorem 3.11 and Corollary 3.12: a FullNO learns G* on the plane, as its box and its clip grow.
//
// The compact set is the mixtures of two Gaussians with means in [-2, 2] x [-0.5, 0.5], standard
// deviations in [0.4, 1] x [0.7, 1.2] and correlations within 0.7. On B = [-1, 1] their marginals
// are at least N(1.5; 0, 0.7^2) = 0.057, so they lie in U_delta for delta = 0.05.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/parallel.h"
#include "densities/gaussian_mixture.h"
#include "experiments/harness/experiment.h"
#include "experiments/harness/fields.h"
#include "operators/truncation_bounds.h"

namespace condop::experiments {
namespace {

using densities::Field;

constexpr double kDelta = 0.05;
// The plane is [-8, 8]^2, outside which the set has about 1e-9 of its mass.
constexpr double kPlane = 8;

densities::Box Interval(double radius) {
  // The margin keeps a node on an end inside, despite rounding.
  const Eigen::VectorXd end = Eigen::VectorXd::Constant(1, radius + 1e-10);
  return {-end, end};
}

struct Truncation {
  double box = 4;   // R.
  double clip = 1;  // M.
  int nodes = 65;

  CONDOP_SETTINGS(Truncation, box, clip, nodes)

  [[nodiscard]] operators::Window input() const { return {Interval(box), Interval(box)}; }
  // The error is measured over B alone, so nothing is lost by giving no output elsewhere.
  [[nodiscard]] operators::Window output() const { return {Interval(box), Interval(1)}; }
};

Truncation ReadTruncation(const io::Json& json) {
  return WithContext("data", [&] {
    const auto t = ReadOptions<Truncation>(json);
    Require(t.box >= 1 && t.box <= kPlane && t.clip > 0,
            "box must be from 1 to {}, and clip positive", kPlane);
    RequireWithin("nodes", t.nodes, 17, 4097);
    return t;
  });
}

Field Draw(int nodes, Random& random) {
  std::vector<densities::Gaussian> parts;
  for (int k = 0; k < 2; ++k) {
    const Eigen::Vector2d mean{random.Uniform(-2, 2), random.Uniform(-0.5, 0.5)};
    const Eigen::Vector2d sigma{random.Uniform(0.4, 1), random.Uniform(0.7, 1.2)};
    const double rho = random.Uniform(-0.7, 0.7);
    parts.push_back(
        {mean, sigma.asDiagonal() * Eigen::Matrix2d{{1, rho}, {rho, 1}} * sigma.asDiagonal()});
  }
  const double weight = random.Uniform();
  return Exp(LogJoint({Eigen::Array2d(weight, 1 - weight), parts}, Square(-kPlane, kPlane, nodes)));
}

Field Exact(const Field& f) { return operators::FlooredCondition(f, kDelta, Interval(1)); }

void Complete(RunSettings& settings) {
  const Truncation t = ReadTruncation(settings.data);
  const auto shares = [](double r) {
    return std::vector{0.5 - r / kPlane / 2, 0.5 + r / kPlane / 2};
  };
  settings.architecture = {{"family", "full_space"},
                           {"clip", t.clip},
                           {"input_box", std::vector{shares(t.box), shares(t.box)}},
                           {"output_box", std::vector{shares(t.box), shares(1)}},
                           {"inner", settings.architecture.value("inner", io::Json())}};
}

// As in the theorem's proof, the network learns F of the clipped and restricted function.
Task MakeTask(const RunSettings& settings) {
  const Truncation t = ReadTruncation(settings.data);
  return SeededTask(
      settings, {.grid = {t.nodes, t.nodes}, .domain = t}, [t](Random& random) -> Example {
        const Field p = Draw(t.nodes, random);
        const Field seen =
            operators::ZeroExtend(Restrict(operators::Clip(p, t.clip), t.input()), p.domain);
        const Field target = operators::ZeroExtend(Restrict(Exact(seen), t.output()), p.domain);
        return {Channels({p.values}), Channels({target.values})};
      });
}

Results Test(const Trial& trial) {
  constexpr std::array kColumns = {"e1, clip", "e2, output box", "e3, input box", "e4, network",
                                   "error"};
  Table table{"The plane: worst L1 error over the test set"};
  std::vector<plot::Series> curves;
  for (const char* label : kColumns)
    curves.push_back({.colour = plot::Palette(curves.size()), .label = label});
  for (const Run& run : trial.runs) {
    const Truncation t = ReadTruncation(run.settings.data);
    const densities::Domain plane = Square(-kPlane, kPlane, t.nodes);
    const operators::FullSpaceOperator model{
        t.clip, t.input(), t.output(), [&](const Field& f) {
          const Example example{Channels({operators::ZeroExtend(f, plane).values})};
          return Restrict(Field{plane, Values(run.model.Apply(example))}, t.output());
        }};
    Eigen::ArrayXXd errors(trial.cases, kColumns.size());
    ParallelFor(trial.cases, [&](std::int64_t i) {
      Random random = CaseRandom(Split::kTest, trial.seed, i);
      const auto [e, bound] = SplitError(Exact, model, Draw(t.nodes, random));
      errors.row(i) << e[0], e[1], e[2], e[3], bound.lhs;
    });
    io::Json row = {{"R", t.box}, {"M", t.clip}};
    for (int c = 0; c < errors.cols(); ++c) {
      row[kColumns[c]] = errors.col(c).maxCoeff();
      // Smaller terms would only stretch the scale.
      if (row[kColumns[c]] > 1e-5) curves[c].points.push_back({t.box, row[kColumns[c]]});
    }
    row["median error"] = Median({errors.col(4).begin(), errors.col(4).end()});
    table.rows.push_back(row);
  }
  return {{table},
          {{"whole_space",
            {CurvePanel("The error split", {"box R, with the clip growing too"},
                        {.label = "worst L1 error", .logarithmic = true}, curves)}}}};
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunExperiment(
      {"whole_space", "Learns to condition on the whole plane.", MakeTask, Test, "", Complete},
      argc, argv);
}
