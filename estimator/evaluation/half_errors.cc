#include "estimator/evaluation/half_errors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "base/random.h"

namespace condop::estimator {
namespace {

using operators::Univariate;
using std::int64_t;

constexpr int kLevels = 10;
// Enough to measure S, whose terms have little noise.
constexpr int64_t kMostDifferences = 8000;
// The errors vary on about the scale that the fit resolves, so cells must be somewhat finer.
constexpr double kCellsPerFreedom = 8;
// Of a point mass's indicator, or one surprising row would outweigh all the others.
constexpr double kLeastVariance = 0.02;
// The prior of B^2 over the variance, chosen with //benchmarks:calibration --seed 11 and 12. A
// smoother at its best bandwidth has 1 / 4 for each given.
constexpr double kUsualRatio = 0.4;
// With several givens a point mass is read from a coarse grid, and no residual frame adds detail.
constexpr double kUsualRatioOfMasses = 4;
constexpr double kPriorDeviation = 1.5;  // Of the logarithm.

// A column for the CDF at each level, and one for the point masses in units of their noise.
using Levels = Eigen::Array<float, kLevels, 2>;
using Views = Eigen::Matrix<double, kLevels, kViews>;

double Level(int k) { return (k + 0.5) / kLevels; }

struct HeldOut {
  int64_t row;
  Levels residual = Levels::Zero();
  Levels difference = Levels::Zero();
  bool differs = false;  // Whether that is set.
};

// The CDF at each level in units of its own noise, the increments between levels, and the masses.
Views ViewsOf(const Levels& values) {
  Views views = Views::Zero();
  for (int k = 0; k < kLevels; ++k) {
    views(k, 0) = values(k, 0) / std::sqrt(Level(k) * (1 - Level(k)));
    if (k > 0) views(k, 1) = values(k, 0) - values(k - 1, 0);
    views(k, 2) = values(k, 1);
  }
  return views;
}

ByView Squares(const Views& views) { return views.colwise().squaredNorm().transpose(); }

// Of B^2, from a normal measurement of it. Its prior is log-normal, with the median `usual`.
double PosteriorMean(double measured, double error, double usual) {
  constexpr int kSteps = 200;
  const double likeliest = std::max(measured, 0.0);
  if (!(error > 0)) return likeliest;
  const double lower = std::sqrt(std::max(0.0, measured - 6 * error));
  const double upper = std::sqrt(likeliest + 6 * error);
  double sum = 0;
  double total = 0;
  for (int k = 0; k < kSteps; ++k) {
    const double size = std::lerp(lower, upper, (k + 0.5) / kSteps);
    const double square = size * size;
    const double weight =
        std::exp((likeliest - square) * (likeliest + square - 2 * measured) / (2 * error * error) -
                 std::pow(std::log(square / usual) / kPriorDeviation, 2) / 2) /
        size;
    sum += weight * square;
    total += weight;
  }
  return total > 0 ? sum / total : likeliest;
}

void Evaluate(const Conditional& whole, const Conditional& half, const Samples& samples,
              HeldOut& held) {
  const Point given = samples.Given(held.row);
  const double x = samples.target[held.row];
  const Univariate forecast = half.At(given);
  const std::optional<Univariate> better =
      held.differs ? std::optional(whole.At(given)) : std::nullopt;
  // A rounded value stands for an interval.
  const double step = forecast.Mass(x) > 0 ? 0 : half.target_facts().resolution;
  for (int k = 0; k < kLevels; ++k) {
    const double q = forecast.Quantile(Level(k));
    const double p = forecast.Cdf(q);
    const double below = step > 0 ? std::clamp((q - x) / step + 0.5, 0.0, 1.0) : x <= q ? 1 : 0;
    held.residual(k, 0) = static_cast<float>(below - p);
    held.difference(k, 0) = better ? static_cast<float>(better->Cdf(q) - p) : 0;
  }
  // Of more point masses than levels, an even choice.
  const std::vector<double>& atoms = whole.target_facts().point_masses;
  const std::size_t count = std::min<std::size_t>(atoms.size(), kLevels);
  for (std::size_t k = 0; k < count; ++k) {
    const double atom = atoms[(2 * k + 1) * atoms.size() / (2 * count)];
    const double p = forecast.Mass(atom);
    const double noise = std::sqrt(p * (1 - p) + kLeastVariance);
    const auto level = static_cast<Eigen::Index>(k);
    held.residual(level, 1) = static_cast<float>(((x == atom ? 1 : 0) - p) / noise);
    held.difference(level, 1) = better ? static_cast<float>((better->Mass(atom) - p) / noise) : 0;
  }
}

class Neighbours {
 public:
  Neighbours(const Conditional& whole, const Samples& samples, const Units& units,
             std::uint64_t seed)
      : samples_(samples), units_(units), random_{seed} {
    for (int a = 0; a < std::ssize(samples.given); ++a) {
      if (whole.Uses(a)) axes_.push_back(a);
    }
  }

  // Cuts the rows along random givens, as a k-d tree does, into about so many cells.
  void Add(std::span<HeldOut> rows, double cells, HalfErrors& sums) {
    const int count = static_cast<int>(axes_.size());
    const int start = count > 0 ? random_.Integer(0, count - 1) : 0;
    for (int k = 0; cells > 1.5 && rows.size() >= 8 && k < count; ++k) {
      const std::size_t cut = Cut(rows, samples_.given[axes_[(start + k) % count]]);
      if (cut == 0 || cut == rows.size()) continue;
      const double share = static_cast<double>(cut) / static_cast<double>(rows.size());
      Add(rows.first(cut), cells * share, sums);
      Add(rows.subspan(cut), cells * (1 - share), sums);
      return;
    }
    std::ranges::sort(rows, {},
                      [&](const HeldOut& h) { return std::pair(units_.Of(h.row), h.row); });
    Cell& cell = cells_.emplace_back();
    cell.variance = AddPairs(rows, &HeldOut::residual, cell.pairs);
    AddPairs(rows, &HeldOut::difference, sums.difference_pairs);
  }

  // A few cells, as at the edges of the data, may hold most of the squared error, and would widen
  // every band. So each counts for at most four times the mean, beyond its own noise.
  void AddResiduals(HalfErrors& sums) const {
    ByView most = ByView::Constant(1e9);
    for (int round = 0; round < 5; ++round) {
      sums.residual_pairs = {};
      for (const auto& [pairs, variance] : cells_) {
        sums.residual_pairs.products +=
            pairs.products.min(most * pairs.weight + 5 * variance.max(0).sqrt());
        sums.residual_pairs.weight += pairs.weight;
      }
      if (sums.residual_pairs.weight > 0) most = 4 * sums.residual_pairs.Mean().max(0);
    }
    for (const Cell& cell : cells_) sums.variance += cell.variance;
  }

 private:
  struct Cell {
    HalfErrors::Sum pairs;
    ByView variance;
  };

  // Near the middle, and never between ties. Returns the rows before the cut.
  std::size_t Cut(std::span<HeldOut> rows, const std::vector<double>& column) {
    const auto value = [&](const HeldOut& h) {
      return std::isnan(column[h.row]) ? HUGE_VAL : column[h.row];
    };
    const auto middle = rows.begin() + static_cast<int64_t>(random_.Uniform(0.35, 0.65) *
                                                            static_cast<double>(rows.size()));
    std::ranges::nth_element(rows, middle, {}, value);
    const double pivot = value(*middle);
    auto rest = std::ranges::partition(rows, [&](double v) { return v < pivot; }, value);
    if (rest.size() == rows.size())
      rest = std::ranges::partition(rows, [&](double v) { return v == pivot; }, value);
    return rows.size() - rest.size();
  }

  // The square of a sum, less the squares of its units, is the sum over pairs. Returns its variance
  // if the values are noise, which is twice the sum of its squared terms.
  ByView AddPairs(std::span<const HeldOut> cell, Levels HeldOut::* values,
                  HalfErrors::Sum& pairs) const {
    Views all = Views::Zero();
    double total = 0;
    HalfErrors::Sum within;
    ByView fourth = ByView::Zero();
    std::array<Eigen::Matrix<double, kLevels, kLevels>, kViews> outer;
    for (auto& matrix : outer) matrix.setZero();
    for (auto held = cell.begin(); held != cell.end();) {
      Views sum = Views::Zero();
      double weight = 0;
      for (const int64_t unit = units_.Of(held->row);
           held != cell.end() && units_.Of(held->row) == unit; ++held) {
        if (values == &HeldOut::difference && !held->differs) continue;
        sum += samples_.Weight(held->row) * ViewsOf((*held).*values);
        weight += samples_.Weight(held->row);
      }
      if (weight == 0) continue;
      all += sum;
      total += weight;
      within.products += Squares(sum);
      within.weight += weight * weight;
      fourth += Squares(sum).square();
      for (int v = 0; v < kViews; ++v) outer[v].noalias() += sum.col(v) * sum.col(v).transpose();
    }
    if (total == 0) return ByView::Zero();
    // A cell counts by its rows, whatever the scale of their weights.
    const double scale = static_cast<double>(cell.size()) / (total * total);
    pairs.products += scale * (Squares(all) - within.products);
    pairs.weight += scale * (total * total - within.weight);
    return 2 * scale * scale *
           (ByView(outer[0].squaredNorm(), outer[1].squaredNorm(), outer[2].squaredNorm()) -
            fourth);
  }

  const Samples& samples_;
  const Units& units_;
  Random random_;
  std::vector<int> axes_;
  std::vector<Cell> cells_;
};

}  // namespace

HalfErrors& HalfErrors::operator+=(const HalfErrors& other) {
  for (const auto sum : {&HalfErrors::residual_pairs, &HalfErrors::difference_pairs,
                         &HalfErrors::residuals, &HalfErrors::differences}) {
    (this->*sum).products += (other.*sum).products;
    (this->*sum).weight += (other.*sum).weight;
  }
  variance += other.variance;
  halves += other.halves;
  return *this;
}

Biases HalfErrors::Missed(int givens) const {
  const ByView m = residual_pairs.Mean();
  const ByView s = difference_pairs.Mean();
  // Further splits reuse the rows, so the error falls only to that of all pairs in the table.
  const ByView error = (variance * (halves + 2) / 4).sqrt() / residual_pairs.weight;
  Biases biases;
  for (int v = 0; v < kViews; ++v) {
    const double spread = differences.Mean()[v];
    if (!(spread > 1e-12 && residuals.products[v] > 0 && std::isfinite(m[v] + s[v]))) continue;
    const double usual = v == kViews - 1 && givens > 1 ? kUsualRatioOfMasses : kUsualRatio;
    const double square = PosteriorMean(m[v] - 2 * s[v], error[v], spread * usual);
    biases[v] = {square / spread, std::sqrt(square / residuals.Mean()[v])};
  }
  return biases;
}

HalfErrors MeasureHalf(const Conditional& whole, const Conditional& half, const Samples& samples,
                       std::span<const int64_t> rows, const Units& units, std::uint64_t seed) {
  const int64_t stride = std::ssize(rows) / kMostDifferences + 1;
  std::vector<HeldOut> held(rows.size());
  ParallelRanges(std::ssize(rows), 64, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      held[i].row = rows[i];
      held[i].differs = i % stride == 0;
      Evaluate(whole, half, samples, held[i]);
    }
  });
  HalfErrors sums{.halves = 1};
  for (const HeldOut& row : held) {
    sums.residuals.products += Squares(ViewsOf(row.residual));
    ++sums.residuals.weight;
    sums.differences.products += Squares(ViewsOf(row.difference));
    sums.differences.weight += row.differs ? 1 : 0;
  }
  // A fit with f degrees of freedom has a variance of f / n, in units of the noise.
  const double freedom =
      sums.differences.Mean()[0] / sums.residuals.Mean()[0] * samples.EffectiveRows();
  Neighbours neighbours(whole, samples, units, seed);
  neighbours.Add(held, kCellsPerFreedom * freedom, sums);
  neighbours.AddResiduals(sums);
  return sums;
}

}  // namespace condop::estimator
