#include "estimator/operator/location_spline.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/parallel.h"
#include "estimator/features/plug_in.h"
#include "estimator/features/spline.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using std::int64_t;

constexpr int64_t kMostRows = 20'000;
// The order of more levels than this is partly chance, which the spline would follow.
constexpr double kMostLevels = 10;

double MedianSize(ArrayXd values) {
  values = values.abs();
  std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
  return values[values.size() / 2];
}

// Penalised least squares, with a penalty on second differences along each axis.
class Smoother {
 public:
  Smoother(int knots, int axes) : log_penalties_(axes, 0) {
    const int splines = axes == 1 ? knots : knots * knots;
    for (int axis = 0; axis < axes; ++axis) {
      const int stride = axis + 1 < axes ? knots : 1;
      MatrixXd& penalty = penalties_.emplace_back(MatrixXd::Zero(splines + axes, splines + axes));
      const Eigen::Vector3d difference(1, -2, 1);
      for (int i = 0; i < splines; ++i) {
        if (i / stride % knots + 2 >= knots) continue;
        const auto three = Eigen::seqN(i, 3, stride);
        penalty(three, three) += difference * difference.transpose();
      }
    }
    gram.resizeLike(penalties_[0]);
    moments.resize(gram.rows());
  }

  // Walks each penalty by powers of ten, from where the last call left it.
  VectorXd Solve(double rows) {
    double best = Score(rows);
    for (double& log_penalty : log_penalties_) {
      for (const double step : {-1.0, 1.0}) {
        const double start = log_penalty;
        while (std::abs(log_penalty + step) <= 5) {
          log_penalty += step;
          const double score = Score(rows);
          if (!(score < best * (1 - 1e-4))) {
            log_penalty -= step;
            break;
          }
          best = score;
        }
        if (log_penalty != start) break;
      }
    }
    return Factor().solve(moments);
  }

  [[nodiscard]] Eigen::LLT<MatrixXd> Factor() const {
    MatrixXd system = gram;
    for (std::size_t a = 0; a < penalties_.size(); ++a)
      system += std::pow(10, log_penalties_[a]) * penalties_[a];
    // The line and the spline overlap. Shrinking the spline more leaves a straight trend to the
    // line.
    const Eigen::Index splines = gram.rows() - std::ssize(penalties_);
    system.diagonal().head(splines).array() += 1e-5;
    system.diagonal().array() += 1e-9;
    return system.llt();
  }

  MatrixXd gram;
  VectorXd moments;
  double squares = 0;

 private:
  [[nodiscard]] double Score(double rows) const {
    const Eigen::LLT<MatrixXd> factor = Factor();
    const VectorXd c = factor.solve(moments);
    // Counting each degree of freedom 1.4 times guards against undersmoothing (Kim and Gu, 2004).
    const double freedom = std::max(rows - 1.4 * factor.solve(gram).trace(), 1e-3);
    return std::max(squares - c.dot(2 * moments - gram * c), 1e-12 * squares) / (freedom * freedom);
  }

  std::vector<MatrixXd> penalties_;
  std::vector<double> log_penalties_;
};

// The basis functions that are not zero at one point.
struct Terms {
  int size = 0;
  std::array<int, 18> index;
  std::array<double, 18> value;

  [[nodiscard]] double Dot(std::span<const double> coefficients) const {
    double sum = 0;
    for (int k = 0; k < size; ++k) sum += value[k] * coefficients[index[k]];
    return sum;
  }
};

Terms TermsAt(const LocationSpline& spline, const GridPoint& given) {
  Terms terms;
  const bool two = spline.axes.size() == 2;
  std::array<SplineTaps, kMaxGridGivens> taps = {SplineTaps{}, SplineTaps{.weight = {1}}};
  for (int a = 0; a < std::ssize(spline.axes); ++a) {
    const auto& [centre, scale, range, stretched] = spline.axes[a];
    const double z = (std::clamp(given[a], range.lower, range.upper) - centre) / scale;
    const double share = (std::asinh(z) - stretched.lower) / (stretched.upper - stretched.lower);
    taps[a] = Spline((1.5 + share * (spline.knots - 3)) / spline.knots, spline.knots);
    terms.index[terms.size] = (two ? spline.knots * spline.knots : spline.knots) + a;
    terms.value[terms.size++] = z;
  }
  for (int j = 0; j < 4; ++j) {
    for (int k = 0; k < (two ? 4 : 1); ++k) {
      terms.index[terms.size] = taps[0].index[j] * (two ? spline.knots : 1) + taps[1].index[k];
      terms.value[terms.size++] = taps[0].weight[j] * taps[1].weight[k];
    }
  }
  return terms;
}

}  // namespace

LocationFit FitLocation(const Samples& samples, const BinnedSamples& binned) {
  LocationFit fit{{.range = binned.target.range}};
  LocationSpline& m = fit.spline;
  const auto spread = [](const Warp& warp) {
    return std::max(warp.reference.Quantile(0.75) - warp.reference.Quantile(0.25), warp.resolution);
  };
  m.centre = binned.target.reference.Quantile(0.5);
  m.scale = spread(binned.target);
  for (const Warp& warp : binned.given) {
    LocationSpline::Axis& axis = m.axes.emplace_back(
        LocationSpline::Axis{warp.reference.Quantile(0.5), spread(warp), warp.range});
    axis.stretched = {std::asinh((warp.range.lower - axis.centre) / axis.scale) - 1e-9,
                      std::asinh((warp.range.upper - axis.centre) / axis.scale) + 1e-9};
  }

  const int64_t stride = (samples.size() - 1) / kMostRows + 1;
  const int64_t count = (samples.size() - 1) / stride + 1;
  const double rows = samples.EffectiveRows() / static_cast<double>(stride);
  m.knots = static_cast<int>(m.axes.size() == 1 ? std::clamp(rows / 6, 7.0, 48.0)
                                                : std::clamp(std::sqrt(rows) / 3, 6.0, 11.0));
  std::vector<Terms> terms(count);
  ArrayXd x(count);
  ArrayXd importance(count);
  for (int64_t i = 0; i < count; ++i) {
    terms[i] = TermsAt(m, GridPointAt(samples, i * stride));
    x[i] =
        (std::clamp(samples.target[i * stride], m.range.lower, m.range.upper) - m.centre) / m.scale;
    importance[i] = samples.Weight(i * stride);
  }
  importance *= rows / importance.sum();

  Smoother smoother(m.knots, static_cast<int>(m.axes.size()));
  ArrayXd residuals = x;
  ArrayXd weights;
  for (int pass = 0; pass < 3; ++pass) {
    const double usual = std::max(MedianSize(residuals), binned.target.resolution / m.scale / 4);
    weights = importance / (1 + (residuals / (5 * usual)).square());
    smoother.gram.setZero();
    smoother.moments.setZero();
    smoother.squares = (weights * x.square()).sum();
    for (int64_t i = 0; i < count; ++i) {
      const auto& [size, index, value] = terms[i];
      for (int j = 0; j < size; ++j) {
        smoother.moments[index[j]] += weights[i] * value[j] * x[i];
        for (int k = 0; k < size; ++k)
          smoother.gram(index[k], index[j]) += weights[i] * value[j] * value[k];
      }
    }
    const VectorXd solution = smoother.Solve(rows);
    m.coefficients.assign(solution.begin(), solution.end());
    for (int64_t i = 0; i < count; ++i) residuals[i] = x[i] - terms[i].Dot(m.coefficients);
  }
  const auto terms_count = std::ssize(m.coefficients);
  if (!ArrayXd::Map(m.coefficients.data(), terms_count).allFinite()) return fit;

  const MatrixXd inverse = smoother.Factor().solve(MatrixXd::Identity(terms_count, terms_count));
  const int64_t skip = count / 2000 + 1;
  ArrayXd sizes((count - 1) / skip + 1);
  for (int64_t i = 0; i < count; ++i) {
    if (stride == 1) {
      const auto& [size, index, value] = terms[i];
      double leverage = 0;
      for (int j = 0; j < size; ++j) {
        for (int k = 0; k < size; ++k)
          leverage += value[j] * value[k] * inverse(index[k], index[j]);
      }
      residuals[i] /= 1 - fit.leverages.emplace_back(std::clamp(weights[i] * leverage, 0.0, 0.9));
    }
    if (i % skip != 0) continue;
    const auto warped = [&](double z) {
      return binned.target.reference.Cdf(m.centre + m.scale * z);
    };
    // Rounding makes a residual uncertain by a quarter of its step, at the median.
    const double size = std::max(std::abs(residuals[i]), binned.target.resolution / m.scale / 4);
    sizes[i / skip] = warped(x[i]) - warped(x[i] - std::copysign(size, residuals[i]));
  }
  fit.width = MedianSize(sizes);
  return fit;
}

double LocationSpline::At(const GridPoint& given) const {
  return std::clamp(centre + scale * TermsAt(*this, given).Dot(coefficients), range.lower,
                    range.upper);
}

void LocationSpline::Validate() const {
  Require(!axes.empty() && axes.size() <= kMaxGridGivens && knots > 3 &&
              std::pow(knots, axes.size()) + static_cast<double>(axes.size()) ==
                  static_cast<double>(coefficients.size()),
          "the location's coefficients are wrong");
}

std::vector<double> LocationFit::Residuals(const Samples& samples) const {
  std::vector<double> residuals(samples.size());
  ParallelRanges(samples.size(), 1 << 16, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      residuals[i] = (samples.target[i] - spline.At(GridPointAt(samples, i))) /
                     (leverages.empty() ? 1 : 1 - leverages[i]);
    }
  });
  return residuals;
}

bool MayBeNarrow(const BinnedSamples& binned) {
  const double rows = binned.counts.sum();
  const auto many_levels = [](const Warp& warp) {
    return warp.labels && warp.range.upper > kMostLevels;
  };
  if (rows < 20 || binned.target.labels || std::ranges::any_of(binned.given, many_levels))
    return false;
  const Trend trend = FitTrend(binned.counts.cast<float>(), binned.second_cells(),
                               0.02F * static_cast<float>(binned.given.size()));
  // Without any dependence the mean absolute residual is about 0.2.
  return (trend.spread * binned.counts.colwise().sum().transpose()).sum() < 0.14 * rows;
}

}  // namespace condop::estimator
