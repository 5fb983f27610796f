#include "estimator/location/smoothing_spline.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/sort.h"
#include "estimator/features/warp.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::Matrix2d;
using Eigen::Matrix4d;
using Eigen::Vector4d;

constexpr Index kFewestIntervals = 8;
constexpr Index kMostIntervals = 8192;

std::size_t IntervalOf(const std::vector<double>& knots, double y) {
  return std::upper_bound(knots.begin() + 1, knots.end() - 1, y) - knots.begin() - 1;
}

// The weights of the value and the slope at an interval's start, and then at its end.
Vector4d Hermite(double y, double start, double end) {
  const double h = end - start;
  const double t = (y - start) / h;
  const double s = 1 - t;
  return {s * s * (1 + 2 * t), h * t * s * s, t * t * (1 + 2 * s), -h * t * t * s};
}

// h^3 integral f''^2 is the sum of the squares of these two combinations.
Eigen::Matrix<double, 4, 2> Curvature(double h) {
  const double root = std::sqrt(3.0);
  return (Eigen::Matrix<double, 4, 2>() << 2 * root, 0, root * h, -h, -2 * root, 0, root * h, h)
      .finished();
}

// The normal equations on one set of knots. They are block tridiagonal.
class System {
 public:
  System(std::span<const double> finest, int shift, const Responses& responses, double squares)
      : shift_(shift), rows_(responses.rows), squares_(squares) {
    for (std::size_t k = 0; k < finest.size(); k += std::size_t{1} << shift)
      knots_.push_back(finest[k]);
    grams_.assign(size(), Matrix4d::Zero());
    moments_ = mean_ = Eigen::VectorXd::Zero(2 * size() + 2);
    inverses_.resize(size() + 1);
    gains_.resize(size());
  }

  [[nodiscard]] Index size() const { return std::ssize(knots_) - 1; }
  [[nodiscard]] double noise() const { return noise_; }

  void Add(double y, Index finest, double z, double w) {
    const Index k = finest >> shift_;
    const Vector4d basis = Hermite(y, knots_[k], knots_[k + 1]);
    grams_[k].noalias() += (w * basis) * basis.transpose();
    moments_.segment<4>(2 * k) += w * z * basis;
  }

  // Eliminates forwards, and returns -2 log of the restricted likelihood.
  double Deviance(const ArrayXd& penalties) {
    Matrix2d carried = Matrix2d::Zero();
    double explained = 0;
    double log_ratio = 0;
    double ratio = 1;
    mean_ = moments_;
    for (Index k = 0; k <= size(); ++k) {
      Matrix4d block = Matrix4d::Zero();
      if (k < size()) {
        const double h = knots_[k + 1] - knots_[k];
        block = grams_[k] + penalties[k] * Curvature(h) * Curvature(h).transpose();
        ratio /= 12 * penalties[k] * penalties[k] * h * h;
      }
      const Matrix2d pivot = carried + block.topLeftCorner<2, 2>();
      if (!(pivot(0, 0) > 0 && pivot.determinant() > 0)) return INFINITY;
      ratio *= pivot.determinant();
      if (ratio > 1e100 || ratio < 1e-100) log_ratio += std::log(std::exchange(ratio, 1));
      inverses_[k] = pivot.inverse();
      const Eigen::Vector2d own = mean_.segment<2>(2 * k);
      explained += own.dot(inverses_[k] * own);
      if (k == size()) break;
      gains_[k] = inverses_[k] * block.topRightCorner<2, 2>();
      carried = block.bottomRightCorner<2, 2>() - block.bottomLeftCorner<2, 2>() * gains_[k];
      mean_.segment<2>(2 * k + 2) -= gains_[k].transpose() * own;
    }
    const double freedom = std::max(rows_ - 2, 1.0);
    noise_ = std::max(squares_ - explained, 1e-12 * squares_) / freedom;
    return freedom * std::log(noise_) + log_ratio + std::log(ratio);
  }

  // After Deviance: the posterior, and each interval's squared curvature and degrees of freedom.
  void Solve(const ArrayXd& penalties, ArrayXd& curvatures, ArrayXd& freedoms) {
    covariances_.resize(size());
    curvatures.resize(size());
    freedoms.resize(size());
    Matrix2d next = inverses_.back();
    mean_.tail<2>() = (next * mean_.tail<2>()).eval();
    for (Index k = size() - 1; k >= 0; --k) {
      mean_.segment<2>(2 * k) =
          (inverses_[k] * mean_.segment<2>(2 * k) - gains_[k] * mean_.segment<2>(2 * k + 2)).eval();
      const Matrix2d across = -gains_[k] * next;
      const Matrix2d own = inverses_[k] - across * gains_[k].transpose();
      covariances_[k] << own, across, across.transpose(), next;
      next = own;
      const auto root = Curvature(knots_[k + 1] - knots_[k]);
      curvatures[k] = (root.transpose() * mean_.segment<4>(2 * k)).squaredNorm();
      freedoms[k] =
          std::max(1e-9, 2 - penalties[k] * (root.transpose() * covariances_[k] * root).trace());
    }
  }

  // After Solve: the fitted value, and its variance in units of the noise.
  [[nodiscard]] std::pair<double, double> At(double y, Index finest) const {
    const Index k = finest >> shift_;
    const Vector4d basis = Hermite(y, knots_[k], knots_[k + 1]);
    return {basis.dot(mean_.segment<4>(2 * k)), basis.dot(covariances_[k] * basis)};
  }

  [[nodiscard]] Curve Scaled(double origin, double length, double factor) const {
    Curve curve;
    for (Index k = 0; k <= size(); ++k) {
      curve.knots.push_back(origin + length * knots_[k]);
      curve.values.push_back(factor * mean_[2 * k]);
      curve.slopes.push_back(factor * mean_[2 * k + 1] / length);
    }
    return curve;
  }

 private:
  int shift_;
  double rows_;
  double squares_;
  double noise_ = 0;
  std::vector<double> knots_;
  std::vector<Matrix4d> grams_, covariances_;
  std::vector<Matrix2d> inverses_, gains_;
  Eigen::VectorXd moments_, mean_;
};

// Sums over each interval's neighbours, which fade by a factor of e for each degree of freedom.
ArrayXd Nearby(const ArrayXd& values, const ArrayXd& decays) {
  ArrayXd sums = values;
  double rising = 0;
  double falling = 0;
  for (Index k = 1, back = values.size() - 2; k < values.size(); ++k, --back) {
    sums[k] += rising = (rising + values[k - 1]) * decays[k - 1] * decays[k];
    sums[back] += falling = (falling + values[back + 1]) * decays[back + 1] * decays[back];
  }
  return sums;
}

// MacKay's fixed-point updates, first of the common penalty and then of each interval's. The system
// is left solved for the better of the two.
void Tune(System& system, double start) {
  constexpr double kPull = 0.7;  // Towards the common penalty, in degrees of freedom.
  ArrayXd curvatures;
  ArrayXd freedoms;
  struct Choice {
    ArrayXd penalties;
    double deviance = INFINITY;
  };
  const auto improve = [&](Choice& best, const ArrayXd& penalties) {
    const double deviance = system.Deviance(penalties);
    if (!(deviance < best.deviance)) return false;
    system.Solve(penalties, curvatures, freedoms);
    const bool worth_more = deviance < best.deviance - 0.05;
    best = {penalties, deviance};
    return worth_more;
  };
  Choice common;
  for (double penalty = start; improve(common, ArrayXd::Constant(system.size(), penalty));)
    penalty = std::clamp(system.noise() * freedoms.sum() / (curvatures.sum() + 1e-300), start / 30,
                         start * 30);
  const double chance = 3 + 0.6 * freedoms.sum();
  Choice local = common;
  system.Deviance(local.penalties);
  for (int round = 0; round < 8; ++round) {
    const double usual = std::exp((freedoms * local.penalties.log()).sum() / freedoms.sum());
    const ArrayXd decays = (-freedoms / 2).exp();
    const ArrayXd penalties = (Nearby(freedoms, decays) + kPull) /
                              (Nearby(curvatures, decays) / system.noise() + kPull / usual);
    if (!improve(local, penalties.min(1e5 * start).max(1e-6 * start))) break;
  }
  const ArrayXd& penalties = (local.deviance < common.deviance - chance ? local : common).penalties;
  system.Deviance(penalties);
  system.Solve(penalties, curvatures, freedoms);
}

}  // namespace

double Curve::At(double y) const {
  if (knots.empty() || std::isnan(y)) return 0;
  y = std::clamp(y, knots.front(), knots.back());
  const std::size_t k = IntervalOf(knots, y);
  return Hermite(y, knots[k], knots[k + 1])
      .dot(Vector4d(values[k], slopes[k], values[k + 1], slopes[k + 1]));
}

double Curve::Slope(double y) const {
  if (knots.empty()) return 0;
  const double rounding = 1e-9 * (knots.back() - knots.front());
  if (y < knots.front() - rounding || y > knots.back() + rounding) return 0;
  const std::size_t k = IntervalOf(knots, y);
  const double h = knots[k + 1] - knots[k];
  const double t = (y - knots[k]) / h;
  const double s = 1 - t;
  return 6 * t * s * (values[k + 1] - values[k]) / h + s * (1 - 3 * t) * slopes[k] +
         t * (1 - 3 * s) * slopes[k + 1];
}

void Curve::Validate() const {
  Require(knots.size() != 1 && values.size() == knots.size() && slopes.size() == knots.size() &&
              std::ranges::adjacent_find(knots, std::greater_equal()) == knots.end(),
          "a curve's knots are wrong");
}

SplineSmoother::SplineSmoother(const ArrayXd& y) : intervals_(y.size(), -1) {
  std::vector<double> sorted;
  std::ranges::copy_if(y, std::back_inserter(sorted), [](double v) { return !std::isnan(v); });
  ParallelSort(std::span(sorted));
  if (sorted.empty() || sorted.front() == sorted.back()) return;
  // Knots are even in the operator's warp: half by the ranks, and half by the values.
  const Warp warp = FitWarp(sorted, {}, /*pieces=*/16);
  origin_ = std::max(sorted.front(), warp.range.lower);
  const double end = std::min(sorted.back(), warp.range.upper);
  length_ = end - origin_;
  const Index rows = std::ssize(sorted);
  const Index distinct = std::unique(sorted.begin(), sorted.end()) - sorted.begin();
  const operators::Interval levels{warp.reference.Cdf(origin_), warp.reference.Cdf(end)};
  const Index most = std::clamp(std::min(rows / 2, 4 * distinct), kFewestIntervals, kMostIntervals);
  for (Index count = kFewestIntervals; count <= most; count *= 4) {
    std::vector<double> knots(count + 1, end);
    knots[0] = origin_;
    for (Index k = 1; k < count; ++k)
      knots[k] = warp.reference.Quantile(std::lerp(
          levels.lower, levels.upper, static_cast<double>(k) / static_cast<double>(count)));
    const double least = 1e-14 * (std::abs(origin_) + std::abs(end));
    if (std::ranges::adjacent_find(knots, [&](double a, double b) { return b - a <= least; }) !=
        knots.end())
      break;
    for (double& knot : knots) knot = (knot - origin_) / length_;
    knots_ = std::move(knots);
  }
  if (knots_.empty()) return;
  places_ = ((y - origin_) / length_).max(0).min(1);
  for (Index i = 0; i < y.size(); ++i) {
    if (!std::isnan(y[i]))
      intervals_[i] = static_cast<std::int32_t>(IntervalOf(knots_, places_[i]));
  }
}

TermFit SplineSmoother::Fit(const Responses& responses, Curve& curve) const {
  const ArrayXd& z = responses.values;
  const ArrayXd& w = responses.weights;
  TermFit fit{ArrayXd::Zero(z.size()), ArrayXd::Zero(z.size())};
  curve = {};
  const double squares = (w * z.square()).sum();
  if (knots_.empty() || !(squares > 1e-200)) return fit;

  std::vector<System> systems;  // From fine to coarse.
  for (int shift = 0; (std::ssize(knots_) - 1) >> shift >= kFewestIntervals; shift += 2)
    systems.emplace_back(knots_, shift, responses, squares);
  for (Index i = 0; i < z.size(); ++i) {
    for (std::size_t s = 0; intervals_[i] >= 0 && s < systems.size(); ++s)
      systems[s].Add(places_[i], intervals_[i], z[i], w[i]);
  }

  // A ladder of smoothing lengths, each on knots fine enough for it. A cycle makes the likelihood
  // peak twice, so every rung is tried.
  System* best = nullptr;
  double penalty = 0;
  double least = INFINITY;
  const double total = w.sum();
  for (auto system = systems.rbegin(); system != systems.rend(); ++system) {
    const int longest = system == systems.rbegin() ? 5 : 2;
    const int shortest = system + 1 == systems.rend() ? -1 : 1;
    for (int rung = longest; rung >= shortest; --rung) {
      const double own = std::ldexp(total / static_cast<double>(system->size()), 4 * rung);
      const double deviance = system->Deviance(ArrayXd::Constant(system->size(), own));
      // A near tie goes to the smoother curve.
      if (deviance < least - 0.5)
        std::tie(best, penalty, least) = std::tuple(&*system, own, deviance);
    }
  }
  if (best == nullptr) return fit;
  Tune(*best, penalty);

  ArrayXd leverages = ArrayXd::Zero(z.size());
  for (Index i = 0; i < z.size(); ++i) {
    if (intervals_[i] < 0) continue;
    const auto [value, variance] = best->At(places_[i], intervals_[i]);
    fit.fitted[i] = value;
    // The mean's own leverage is the caller's.
    leverages[i] = std::clamp(w[i] * (variance - 1 / total), 0.0, 0.99);
  }
  const double explained = (w * z * fit.fitted).sum() / best->noise();
  const double factor = explained > leverages.sum() ? 1 - leverages.sum() / explained : 0;
  // The shrinkage of a strong curve would be a bias far beyond the noise of an exact relation.
  const double kept = 1 - (1 - factor) * (1 - factor * factor);
  fit.own = kept * (z - fit.fitted) * leverages / (1 - leverages);
  fit.fitted *= kept;
  if (kept > 0) curve = best->Scaled(origin_, length_, kept);
  return fit;
}

}  // namespace condop::estimator
