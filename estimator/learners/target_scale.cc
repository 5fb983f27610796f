#include "estimator/learners/target_scale.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
// This header needs <cmath> first.
#include <boost/math/interpolators/pchip.hpp>

#include "densities/sample_statistics.h"
#include "estimator/operator/mixture_conditional.h"

namespace condop::estimator {
namespace {

using densities::SortedQuantile;
using Eigen::Index;
using operators::Interval;

constexpr int kPiecesPerKnot = 64;
constexpr double kTailReach = 5;

// Linear between the points of an increasing table, and beyond its ends.
double Interpolate(const std::vector<double>& from, const std::vector<double>& to, double at) {
  const std::size_t i = std::upper_bound(from.begin() + 1, from.end() - 1, at) - from.begin() - 1;
  return to[i] + (at - from[i]) / (from[i + 1] - from[i]) * (to[i + 1] - to[i]);
}

// Whether a bin between them has room for a node in its middle.
bool Apart(double a, double b) { return b - a > 1e-15 * (std::abs(a) + std::abs(b)) + 1e-290; }

// The share of a normal to cut off at each bound, so that its density there has fallen as far as
// the data's. The full normal's scores would stretch a hard edge, and bend a shift that is straight
// in x.
Interval Truncation(const std::vector<double>& sorted, Interval bounds) {
  constexpr double kOuter = 0.05;
  constexpr double kMost = 0.15;  // On simulations, 0.1 and 0.25 did about as well as each other.
  const double usual = 2 * kOuter * (SortedQuantile(sorted, 0.75) - SortedQuantile(sorted, 0.25));
  const auto cut = [&](double width) {
    const double share = std::erfc(std::sqrt(std::abs(std::log(usual / width)))) / 2;
    return share > 0 ? std::min(share, kMost) : 0;
  };
  return {cut(SortedQuantile(sorted, kOuter) - bounds.lower),
          cut(bounds.upper - SortedQuantile(sorted, 1 - kOuter))};
}

}  // namespace

TargetScale::TargetScale(const Samples& samples, const Options& options) : bounds_(options.bounds) {
  const Partition partition = Split(samples.target, options.target_type, options.bounds);
  facts_ = FactsOf(partition);
  if (!partition.parts.empty()) bounds_ = partition.parts[0];
  const std::vector<double>& atoms = facts_.point_masses;
  std::vector<double> sorted = samples.Representatives(samples.target);
  const auto share = [&](double x) {
    return static_cast<double>(std::ranges::equal_range(sorted, x).size()) /
           static_cast<double>(sorted.size());
  };
  gaps_ = {0};
  if (facts_.discrete) {
    // As in an ordered probit model. Half a row keeps room for a value that was not seen.
    const double extra = 0.5 / static_cast<double>(sorted.size());
    double through = 0;
    z_ = {-kFar};
    for (std::size_t k = 0; k + 1 < atoms.size(); ++k) {
      through += (share(atoms[k]) + extra) / (1 + extra * static_cast<double>(atoms.size()));
      z_.push_back(densities::NormalQuantile(through));
    }
    z_.push_back(kFar);
    return;
  }
  Interval ends;  // The shares of a floor and of a ceiling.
  for (const double x : atoms) {
    const bool floor = x == samples.target.front();
    const bool ceiling = x == samples.target.back();
    if (floor) std::tie(bounds_.lower, ends.lower) = std::pair(x, share(x));
    if (ceiling) std::tie(bounds_.upper, ends.upper) = std::pair(x, share(x));
    gaps_.push_back(gaps_.back() + (floor || ceiling ? 0 : 0.01 + 2 * share(x)));
  }
  const Samples rest = Samples{samples.target, {}, samples.weight}.Where(
      [&](std::int64_t i) { return !std::ranges::binary_search(atoms, samples.target[i]); });
  sorted = rest.Representatives(rest.target);
  facts_.resolution = FitWarp(sorted, {.least_resolution = partition.step}).resolution;
  origin_ = SortedQuantile(sorted, 0.5);
  // Knots at both sides of the gap between far clusters keep it from swallowing their edges.
  std::vector<double> levels;
  for (std::size_t i = 1; partition.parts.size() > 1 && i < sorted.size(); ++i) {
    if (partition.Part(sorted[i - 1]) == partition.Part(sorted[i])) continue;
    for (const std::size_t rank : {i - 1, i})
      levels.push_back(static_cast<double>(rank) / static_cast<double>(sorted.size() - 1));
  }
  boxed_ =
      partition.segments.size() == 1 && std::isfinite(options.bounds.upper - options.bounds.lower);
  Tabulate(sorted, ends, std::move(levels));
  // However far a floor or a ceiling lies from the rest, its half-line starts within reach.
  const double reach = std::max(1.0, kRemote - 1 - gaps_.back() / 2);
  if (std::ranges::binary_search(atoms, bounds_.lower))
    limits_.lower = std::max(z_.front() - 2, -reach);
  if (std::ranges::binary_search(atoms, bounds_.upper))
    limits_.upper = std::min(z_.back() + 2, reach);
}

// `beyond` has the shares of the rows below and above all of `sorted`. `levels` are further knots.
void TargetScale::Tabulate(const std::vector<double>& sorted, Interval beyond,
                           std::vector<double> levels) {
  const Interval cut = boxed_ ? Truncation(sorted, bounds_) : beyond;
  const double below = beyond.lower;
  const double above = beyond.upper;
  const auto rows = static_cast<double>(sorted.size());
  const double outer = std::max(0.005, std::min(0.25, 1.5 / rows));
  const double median = SortedQuantile(sorted, 0.5);
  const auto all = Eigen::ArrayXd::Map(sorted.data(), std::ssize(sorted));
  Eigen::ArrayXd inner =
      all.max(SortedQuantile(sorted, outer)).min(SortedQuantile(sorted, 1 - outer)) - median;
  if ((inner == 0).all()) inner = all - median;
  const double scale = 2.5 * inner.abs().mean();
  if (!(scale > 0)) {
    x_ = {median, median + std::max(1.0, std::abs(median))};
    z_ = {0, 1};
    return;
  }
  const Eigen::ArrayXd bent = (inner / scale).asinh();
  const double spread = std::sqrt((bent - bent.mean()).square().mean());

  std::vector<double> knots;
  std::vector<double> scores;
  levels.insert(levels.end(), {0.0, 0.1, 0.233, 0.5, 0.767, 0.9, 1.0});
  // Few rows get few knots, since the gaps between them are noise.
  if (rows >= 200) levels.insert(levels.end(), {0.02, 0.367, 0.633, 0.98});
  std::ranges::sort(levels);
  for (const double level : levels) {
    const auto ties = std::ranges::equal_range(sorted, SortedQuantile(sorted, level));
    const double knot = std::asinh((ties[0] - median) / scale);
    if (!knots.empty() && knot <= knots.back() + 1e-9) continue;
    const double rank =
        static_cast<double>(ties.begin() - sorted.begin()) + static_cast<double>(ties.size()) / 2;
    knots.push_back(knot);
    scores.push_back(densities::NormalQuantile(
        std::clamp(std::lerp(cut.lower, 1 - cut.upper, rank / rows), 1e-9, 1 - 1e-9)));
  }
  std::function<double(double)> normal = [&](double a) { return Interpolate(knots, scores, a); };
  if (const std::size_t last = knots.size() - 1; knots.size() >= 4) {
    const auto slope = [&](std::size_t k) {
      return (scores[k + 1] - scores[k]) / (knots[k + 1] - knots[k]);
    };
    normal = boost::math::interpolators::pchip(std::vector(knots), std::vector(scores), slope(0),
                                               slope(last - 1));
  }
  for (std::size_t piece = 0; piece <= (knots.size() - 1) * kPiecesPerKnot; ++piece) {
    const std::size_t k = std::min(piece / kPiecesPerKnot, knots.size() - 2);
    const double a = std::lerp(knots[k], knots[k + 1],
                               static_cast<double>(piece - k * kPiecesPerKnot) / kPiecesPerKnot);
    const double x = median + scale * std::sinh(a);
    const double z = normal(a) + a / spread;
    if (!x_.empty() && !(x > x_.back() && z > z_.back())) continue;
    x_.push_back(x);
    z_.push_back(z);
  }
  const Eigen::ArrayXd own =
      inner.unaryExpr([&](double d) { return Interpolate(x_, z_, median + d); });
  // The rows at a floor or a ceiling lie beyond these, and widen the whole.
  const double deviation =
      std::max(std::sqrt((own - own.mean()).square().mean()), 1e-9) * (1 + below + above);
  const double centre = own.mean() - deviation * (below - above);
  for (double& z : z_) z = (z - centre) / deviation;
  core_ = {std::max(z_.front(), -kRemote / 2), std::min(z_.back(), kRemote / 2)};
}

double TargetScale::Through(double x, bool open) const {
  const std::vector<double>& atoms = facts_.point_masses;
  const auto passed =
      open ? std::ranges::lower_bound(atoms, x) : std::ranges::upper_bound(atoms, x);
  return std::min(std::max(Interpolate(x_, z_, x), limits_.lower), limits_.upper) +
         gaps_[passed - atoms.begin()] - gaps_.back() / 2;
}

Interval TargetScale::OfPointMass(std::size_t k) const {
  const std::vector<double>& atoms = facts_.point_masses;
  if (!facts_.discrete) {
    return {atoms[k] == bounds_.lower ? -kFar : Through(atoms[k], true),
            atoms[k] == bounds_.upper ? kFar : Through(atoms[k], false)};
  }
  return {z_[k], z_[k + 1]};
}

TargetScores TargetScale::Score(std::span<const double> targets) const {
  const Index rows = std::ssize(targets);
  TargetScores scores{Eigen::ArrayXf(rows), Eigen::ArrayXf(rows), Eigen::ArrayXf(rows)};
  const std::vector<double>& atoms = facts_.point_masses;
  for (Index i = 0; i < rows; ++i) {
    const double x = targets[i];
    const auto atom = std::ranges::lower_bound(atoms, x);
    const double half = facts_.resolution / 2;
    const auto [lower, upper] = atom != atoms.end() && *atom == x
                                    ? OfPointMass(atom - atoms.begin())
                                    : Interval{Through(std::max(x - half, bounds_.lower), false),
                                               Through(std::min(x + half, bounds_.upper), true)};
    const double value = lower == -kFar  ? upper - 0.5
                         : upper == kFar ? lower + 0.5
                                         : std::midpoint(lower, upper);
    scores.value[i] = static_cast<float>(std::clamp(value, -kRemote, kRemote));
    scores.lower[i] =
        static_cast<float>(value < -kRemote ? -kFar : std::min({lower, value - 1e-4, kRemote}));
    scores.upper[i] =
        static_cast<float>(value > kRemote ? kFar : std::max({upper, value + 1e-4, -kRemote}));
  }
  if (boxed_) scores.box = {Through(bounds_.lower, false), Through(bounds_.upper, true)};
  return scores;
}

TargetGrid TargetScale::Grid(double step) const {
  const std::vector<double>& atoms = facts_.point_masses;
  TargetGrid grid;
  const auto add = [&](double lower, double upper, Interval z) {
    if (grid.edges.empty()) grid.edges.push_back(static_cast<float>(z.lower));
    grid.lower.push_back(lower);
    grid.upper.push_back(upper);
    grid.edges.push_back(std::max(grid.edges.back(), static_cast<float>(z.upper)));
  };
  if (facts_.discrete) {
    for (std::size_t k = 0; k < atoms.size(); ++k) add(atoms[k], atoms[k], OfPointMass(k));
    return grid;
  }

  // Even steps of z among the data, and growing ones in the tails.
  std::vector<double> ends = atoms;
  const double unit = facts_.resolution;
  for (const double side : {-1.0, 1.0}) {
    const double last = side * (side < 0 ? z_.front() : z_.back()) + kTailReach;
    const double even = side * (side < 0 ? core_.lower : core_.upper);
    double z = 0;
    double width = step;
    while (z < last + width) {
      const double x = Interpolate(z_, x_, side * z);
      const double rounded = origin_ + (std::floor((x - origin_) / unit) + 0.5) * unit;
      ends.push_back(std::clamp(rounded, bounds_.lower, bounds_.upper));
      if (z >= even) width *= 1.2;
      z += width;
    }
  }
  std::ranges::sort(ends);
  double lower = ends[0];
  std::size_t k = 0;
  for (const double x : ends) {
    if (Apart(lower, x)) {
      add(lower, x, {Through(lower, false), Through(x, true)});
      lower = x;
    }
    if (k < atoms.size() && x == atoms[k]) add(x, x, OfPointMass(k++));
  }
  // A spread of a few rounding errors has room for no bin.
  if (grid.size() == 0) add(origin_, origin_, {-kFar, kFar});
  return grid;
}

}  // namespace condop::estimator
