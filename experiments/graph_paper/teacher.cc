// Appendix J of the graph paper: graph transformers recover a random FNO on the torus.
#include <fmt/format.h>

#include <Eigen/QR>
#include <array>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "base/parallel.h"
#include "densities/scattered.h"
#include "experiments/graph_paper/torus.h"
#include "experiments/harness/experiment.h"
#include "experiments/harness/fields.h"

namespace condop::experiments {
namespace {

using Eigen::Matrix2Xd;
using Eigen::MatrixXd;
using Eigen::VectorXd;

struct Options {
  int queries = 1024;
  std::vector<int> points = {64, 128, 256, 512, 1024, 2048};

  CONDOP_SETTINGS(Options, queries, points)
};

TorusData ReadData(const RunSettings& settings) {
  return WithContext("data", [&] { return ReadOptions<TorusData>(settings.data); });
}

void Complete(RunSettings& settings) {
  settings.architecture.merge_patch({{"dimension", 2},
                                     {"query_dimension", ReadData(settings).queries > 0 ? 2 : 0},
                                     {"period", 1}});
}

Example Ask(const TorusPair& pair, const Matrix2Xd& points, const Matrix2Xd& queries) {
  // Inputs have a root mean square near 0.4.
  return {Tokens({points, 2.5 * pair.Input(points).transpose()}),
          Rows(pair.Output(queries.cols() > 0 ? queries : points).transpose()),
          queries.cols() > 0 ? Tokens({queries}) : io::FloatArray()};
}

Task MakeTask(const RunSettings& settings) {
  const TorusData data = ReadData(settings);
  return SeededTask(
      settings, CloudInput({"x0", "x1", "value", "weight"}, data),
      [data, teacher = Teacher(data)](Random& random) {
        const TorusPair pair = teacher.Draw(random);
        const Matrix2Xd points = SamplePoints(Sampling::kUniform, data.points, random);
        return Ask(pair, points, SamplePoints(Sampling::kUniform, data.queries, random));
      });
}

// The torus in four dimensions, where distance knows no boundary.
MatrixXd Embedded(const Matrix2Xd& points) {
  const Eigen::Array2Xd angles = 2 * std::numbers::pi * points;
  MatrixXd embedded(4, points.cols());
  embedded << angles.cos(), angles.sin();
  return embedded;
}

// The estimate at the queries.
using Method = std::function<VectorXd(const TorusPair&, const Matrix2Xd&, const Matrix2Xd&)>;

struct Errors {
  Eigen::ArrayXd l2;
  Eigen::ArrayXd sup;

  static double HalfWidth(const Eigen::ArrayXd& e) {
    const auto n = static_cast<double>(e.size());
    return 1.96 * std::sqrt((e - e.mean()).square().sum() / std::max(n - 1, 1.0) / n);
  }
  [[nodiscard]] io::Json Row(io::Json row) const {
    row.update({{"relative L2", l2.mean()},
                {"± L2", HalfWidth(l2)},
                {"relative sup", sup.mean()},
                {"± sup", HalfWidth(sup)}});
    return row;
  }
  // On the same functions, beyond the 95% interval of the difference.
  [[nodiscard]] bool Beats(const Errors& other) const {
    return (other.l2 - l2).mean() > HalfWidth(other.l2 - l2);
  }
};

class Study {
 public:
  Study(const Trial& trial, const Run& same, const Run& query)
      : trial_(trial),
        options_(ReadOptions<Options>(trial.options)),
        data_(ReadData(query.settings)),
        teacher_(data_),
        same_(same.model),
        query_(query.model) {
    RequireWithin("queries", options_.queries, 1, 1'000'000);
  }

  Results Finish() {
    const Errors asked = Measure(Query(), Sampling::kUniform, data_.points);
    Recovery(asked);
    Interpolation(asked);
    MorePoints(asked);
    Samplings(asked);
    results_.tables.push_back(findings_);
    Figure();
    return results_;
  }

 private:
  [[nodiscard]] Method Query() const {
    return [this](const TorusPair& pair, const Matrix2Xd& points,
                  const Matrix2Xd& queries) -> VectorXd {
      return Values(query_.Apply(Ask(pair, points, queries)));
    };
  }
  [[nodiscard]] VectorXd Same(const TorusPair& pair, const Matrix2Xd& points) const {
    return Values(same_.Apply(Ask(pair, points, Matrix2Xd(2, 0))));
  }

  [[nodiscard]] Errors Measure(const Method& method, Sampling sampling, int count,
                               bool at_points = false) const {
    Errors errors{Eigen::ArrayXd(trial_.cases), Eigen::ArrayXd(trial_.cases)};
    ParallelFor(trial_.cases, [&](std::int64_t i) {
      Random random = CaseRandom(Split::kTest, trial_.seed, i);
      const TorusPair pair = teacher_.Draw(random);
      Matrix2Xd queries = SamplePoints(Sampling::kUniform, options_.queries, random);
      const Matrix2Xd points = SamplePoints(sampling, count, random);
      if (at_points) queries = points;
      const VectorXd truth = pair.Output(queries);
      const VectorXd error = method(pair, points, queries) - truth;
      errors.l2[i] = error.norm() / truth.norm();
      errors.sup[i] = error.cwiseAbs().maxCoeff() / truth.cwiseAbs().maxCoeff();
    });
    return errors;
  }

  void Find(const char* finding, bool holds) {
    findings_.rows.push_back({{"finding", finding}, {"reproduces", holds}});
  }

  void Recovery(const Errors& asked) {
    const Errors same = Measure(
        [&](const auto& pair, const auto& points, const auto&) { return Same(pair, points); },
        Sampling::kUniform, data_.points, true);
    // How much of the teacher needs no attention: one cubic of the value, fitted to training cases.
    const auto powers = [](const VectorXd& f) {
      MatrixXd p(f.size(), 4);
      p << f.array().pow(0), f, f.array().square(), f.array().cube();
      return p;
    };
    Eigen::Matrix4d gram = Eigen::Matrix4d::Zero();
    Eigen::Vector4d right = Eigen::Vector4d::Zero();
    for (int i = 0; i < 256; ++i) {
      Random random = CaseRandom(Split::kTraining, 0, i);
      const TorusPair pair = teacher_.Draw(random);
      const MatrixXd p = powers(pair.input.reshaped());
      gram += p.transpose() * p;
      right += p.transpose() * pair.output.reshaped();
    }
    const Eigen::Vector4d cubic = gram.householderQr().solve(right);
    const Errors local =
        Measure([&](const TorusPair& pair, const auto& points,
                    const auto&) -> VectorXd { return powers(pair.Input(points)) * cubic; },
                Sampling::kUniform, data_.points, true);
    results_.tables.push_back(
        {"Recovery",
         {same.Row({{"model", "same-domain"}}), asked.Row({{"model", "query"}}),
          local.Row({{"model", "a pointwise cubic"}})}});
    Find("Both models recover the teacher, to 0.1",
         std::max(same.l2.mean(), asked.l2.mean()) < 0.1);
  }

  void Interpolation(const Errors& asked) {
    const auto through = [&](const auto& interpolate) {
      return Measure(
          [&](const TorusPair& pair, const Matrix2Xd& points, const Matrix2Xd& queries) {
            return interpolate(Embedded(points), Same(pair, points), Embedded(queries));
          },
          Sampling::kUniform, data_.points);
    };
    const Errors nearest =
        through([](const auto&... a) { return densities::InterpolateNearest(a..., 4); });
    const Errors spline = through(densities::InterpolateCubic);
    results_.tables.push_back({"Query against interpolation",
                               {asked.Row({{"model", "query"}}),
                                nearest.Row({{"model", "same-domain, 4 nearest points"}}),
                                spline.Row({{"model", "same-domain, cubic spline"}})}});
    Find("The query model beats interpolation from 4 nearest points", asked.Beats(nearest));
    Find("The query model beats interpolation by a cubic spline", asked.Beats(spline));
  }

  void MorePoints(const Errors& asked) {
    Table table{"More input points, for the query model"};
    std::vector<Errors> all;
    bool falls = true;
    for (const int count : options_.points) {
      RequireWithin("an entry of points", count, 1, 1'000'000);
      all.push_back(count == data_.points ? asked : Measure(Query(), Sampling::kUniform, count));
      falls = falls && (all.size() == 1 || all.back().Beats(all[all.size() - 2]));
      table.rows.push_back(all.back().Row({{"N", count}}));
      curve_.points.push_back({static_cast<double>(count), all.back().l2.mean()});
    }
    results_.tables.push_back(table);
    Find("The error falls at every step in N", falls);
  }

  void Samplings(const Errors& uniform) {
    const Errors grid = Measure(Query(), Sampling::kGrid, data_.points);
    const Errors jittered = Measure(Query(), Sampling::kJittered, data_.points);
    const Errors gaussian = Measure(Query(), Sampling::kGaussian, data_.points);
    results_.tables.push_back(
        {"Input sampling, for the query model",
         {grid.Row({{"sampling", "grid"}}), jittered.Row({{"sampling", "jittered grid"}}),
          uniform.Row({{"sampling", "uniform"}}), gaussian.Row({{"sampling", "Gaussian"}})}});
    Find("Grid and jittered inputs beat uniform ones",
         grid.Beats(uniform) && jittered.Beats(uniform));
    Find("Uniform inputs beat Gaussian ones", uniform.Beats(gaussian));
  }

  // The colours start at the least value, since these functions have both signs.
  void Figure() {
    Random random = CaseRandom(Split::kTest, trial_.seed, 0);
    const TorusPair pair = teacher_.Draw(random);
    const Matrix2Xd points = SamplePoints(Sampling::kUniform, data_.points, random);
    const densities::Domain domain = Square(0, 1 - 1.0 / data_.grid, data_.grid);
    const MatrixXd estimate = Query()(pair, points, Product(domain.target, domain.given).Points())
                                  .reshaped(data_.grid, data_.grid)
                                  .transpose();
    const auto panel = [&](const char* title, const MatrixXd& f, const MatrixXd& range) {
      plot::Panel p = FieldPanel(title, {domain, f});
      p.x.label = "x1";
      p.y.label = "x0";
      p.heatmap->scale = {"", range.minCoeff(), range.maxCoeff()};
      return p;
    };
    std::vector<plot::Panel>& figure = results_.figures["teacher"] = {
        panel("Input, and the points that are seen", pair.input, pair.input),
        panel("Teacher", pair.output, pair.output), panel("Query model", estimate, pair.output),
        CurvePanel("More points", {.label = "N", .logarithmic = true},
                   {.label = "relative L2", .logarithmic = true}, {curve_})};
    figure[0].series = {{plot::Series::Style::kDots, {}, {0x222222, 0.6}, 1}};
    for (const auto& x : points.colwise()) figure[0].series[0].points.push_back({x[1], x[0]});
  }

  const Trial& trial_;
  Options options_;
  TorusData data_;
  Teacher teacher_;
  Learned same_;
  Learned query_;
  Results results_;
  Table findings_{"The paper's findings"};
  plot::Series curve_{.colour = plot::Palette(0)};
};

Results Test(const Trial& trial) {
  Require(trial.runs.size() == 2,
          "there must be two runs: the same-domain model, then the query model");
  TorusData same = ReadData(trial.runs[0].settings);
  const TorusData query = ReadData(trial.runs[1].settings);
  Require(std::exchange(same.queries, query.queries) == 0 && query.queries > 0 &&
              io::Json(same) == io::Json(query),
          "the runs' data may differ only in queries, which is 0 for the first alone");
  return Study(trial, trial.runs[0], trial.runs[1]).Finish();
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunExperiment(
      {"teacher", "Learns a random FNO from point clouds.", MakeTask, Test, "", Complete}, argc,
      argv);
}
