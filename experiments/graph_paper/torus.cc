#include "experiments/graph_paper/torus.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "experiments/harness/fields.h"
#include "neural/kernels/initial.h"

namespace condop::experiments {
namespace {

using Eigen::Index;

// exp(2 pi i k x), as [point, k], for |k| up to `most`.
Eigen::MatrixXcd Waves(const Eigen::VectorXd& x, Index most) {
  return Eigen::MatrixXcd::NullaryExpr(x.size(), 2 * most + 1, [&](Index i, Index k) {
    return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(k - most) * x[i]);
  });
}

}  // namespace

Eigen::Matrix2Xd SamplePoints(Sampling sampling, int count, Random& random) {
  const int side = static_cast<int>(std::lround(std::sqrt(count)));
  const bool cells = sampling == Sampling::kGrid || sampling == Sampling::kJittered;
  Eigen::Matrix2Xd points(2, cells ? side * side : count);
  for (int j = 0; j < points.cols(); ++j) {
    for (int a = 0; a < 2; ++a) {
      double x = sampling == Sampling::kGrid       ? 0.5
                 : sampling == Sampling::kGaussian ? 0.5 + 0.2 * random.Normal()
                                                   : random.Uniform();
      if (cells) x = (x + (a == 0 ? j / side : j % side)) / side;
      points(a, j) = x - std::floor(x);
    }
  }
  return points;
}

Eigen::VectorXd TorusPair::Input(const Eigen::Matrix2Xd& points) const {
  const Index most = coefficients.rows() / 2;
  return (Waves(points.row(0), most) * coefficients)
      .cwiseProduct(Waves(points.row(1), most))
      .rowwise()
      .sum()
      .real();
}

Eigen::VectorXd TorusPair::Output(const Eigen::Matrix2Xd& points) const {
  const Index n = output.rows();
  return Eigen::VectorXd::NullaryExpr(points.cols(), [&](Index p) {
    const Eigen::Array2d place = points.col(p) * n;
    const Eigen::Array2i low = place.cast<int>();
    const Eigen::Array2d t = place - low.cast<double>();
    const auto line = [&](Index i) {
      return std::lerp(output(i % n, low[1] % n), output(i % n, (low[1] + 1) % n), t[1]);
    };
    return std::lerp(line(low[0]), line(low[0] + 1), t[0]);
  });
}

Teacher::Teacher(const TorusData& data) : data_(data) {
  RequireWithin("grid", data.grid, 4, 1024);
  RequireWithin("frequencies", data.frequencies, 1, (data.grid - 1) / 2);
  RequireWithin("points", data.points, 8, 1'000'000);
  RequireWithin("queries", data.queries, 0, 1'000'000);
  const kernels::Architecture fno =
      kernels::Fno({data.teacher_modes, data.teacher_modes}, 1, 1, data.teacher_width, 1);
  io::FloatArrays weights = kernels::InitialWeights(fno, data.teacher_seed);
  std::vector<float>& lifting = weights.at("lifting.hidden.weight").values;
  std::fill(lifting.begin() + fno.lifting_hidden, lifting.end(), 0);
  runtime_ = std::make_shared<kernels::Runtime>(fno, std::move(weights));
  waves_ = Waves(Eigen::VectorXd::LinSpaced(data.grid, 0, 1 - 1.0 / data.grid), data.frequencies);

  constexpr int kCalibration = 1024;
  Random random{data.teacher_seed, 1};
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < kCalibration; ++i) {
    const Eigen::ArrayXXd output = Draw(random).output;
    sum += output.mean();
    squares += output.square().mean();
  }
  mean_ = sum / kCalibration;
  scale_ = std::sqrt(squares / kCalibration - mean_ * mean_);
}

TorusPair Teacher::Draw(Random& random) const {
  const int most = data_.frequencies;
  TorusPair pair{Eigen::MatrixXcd(2 * most + 1, 2 * most + 1)};
  for (int k = -most; k <= most; ++k) {
    for (int l = -most; l <= most; ++l) {
      pair.coefficients(k + most, l + most) =
          std::complex<double>{random.Normal(), random.Normal()} / (1.0 + k * k + l * l);
    }
  }
  pair.input = (waves_ * pair.coefficients * waves_.transpose()).real();
  const double sup = pair.input.cwiseAbs().maxCoeff();
  pair.coefficients /= sup;
  pair.input /= sup;
  io::FloatArray function = Channels({pair.input});
  function.shape.insert(function.shape.begin(), 1);
  function = runtime_->Apply(function);
  function.shape.erase(function.shape.begin());
  pair.output = (Values(function) - mean_) / scale_;
  return pair;
}

}  // namespace condop::experiments
