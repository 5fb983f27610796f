#include "estimator/columns/copula.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "densities/sample_statistics.h"

namespace condop::estimator {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Margin = Copula::Margin;

constexpr Index kMostRows = 1000;
constexpr Index kMostJoint = 64;
constexpr int kQuantiles = 101;
constexpr int kDraws = 16;
constexpr Index kOften = 20;

// 0 where it is missing or a level.
double Score(const Margin& margin, double value) {
  const std::vector<double>& q = margin.quantiles;
  if (margin.category || q.empty() || std::isnan(value)) return 0;
  const auto [first, end] = std::ranges::equal_range(q, value);
  double rank = static_cast<double>(first - q.begin()) + static_cast<double>(end - first) / 2;
  if (first == end && first != q.begin() && first != q.end())
    rank += (value - first[-1]) / (*first - first[-1]) - 0.5;
  return densities::NormalQuantile(std::clamp(rank, 0.5, kQuantiles - 0.5) / kQuantiles);
}

double Value(const Margin& margin, double score) {
  const double rank = std::fmin(
      std::fmax(std::erfc(-score / std::numbers::sqrt2) / 2 * kQuantiles, 0), kQuantiles - 1);
  return margin.quantiles.empty() ? NAN : margin.quantiles[static_cast<std::size_t>(rank)];
}

VectorXd Scores(const Copula& copula, const Point& point) {
  return VectorXd::NullaryExpr(std::ssize(point),
                               [&](Index a) { return Score(copula.margins[a], point[a]); });
}

auto Precision(const Copula& copula) {
  return MatrixXd::Map(copula.precision.data(), std::ssize(copula.margins),
                       std::ssize(copula.margins));
}

bool Complete(const Point& point) {
  return std::ranges::none_of(point, [](double value) { return std::isnan(value); });
}

}  // namespace

std::vector<Point> Copula::Impute(const Point& point, const std::vector<int>& unknown) const {
  const Index count = std::ssize(unknown);
  MatrixXd draws(count, kDraws);
  for (Index k = 0; k < count; ++k) {
    const std::vector<std::int64_t> places = Shuffled(kDraws, unknown[k]);
    for (int d = 0; d < kDraws; ++d)
      draws(k, d) = densities::NormalQuantile((static_cast<double>(places[d]) + 0.5) / kDraws);
  }
  if (!precision.empty()) {
    VectorXd scores = Scores(*this, point);
    scores(unknown).setZero();
    const Eigen::LLT<MatrixXd> own(Precision(*this)(unknown, unknown));
    const VectorXd mean = -own.solve(Precision(*this)(unknown, Eigen::placeholders::all) * scores);
    draws = own.matrixU().solve(draws).colwise() + mean;
  }
  std::vector<Point> points(kDraws, point);
  for (int d = 0; d < kDraws; ++d) {
    for (Index k = 0; k < count; ++k)
      points[d][unknown[k]] = Value(margins[unknown[k]], draws(k, d));
  }
  return points;
}

bool Copula::Outlying(const Point& point) const {
  if (precision.empty() || !Complete(point)) return false;
  const VectorXd scores = Scores(*this, point);
  return scores.dot(Precision(*this) * scores) > reach;
}

void Copula::Validate() const {
  Require(
      (precision.empty() || precision.size() == margins.size() * margins.size()) &&
          std::ranges::all_of(margins,
                              [](const Margin& m) {
                                return m.quantiles.empty() ||
                                       (m.quantiles.size() == kQuantiles &&
                                        std::ranges::is_sorted(m.quantiles) &&
                                        std::isfinite(m.quantiles.back() - m.quantiles.front()));
                              }),
      "the copula of the givens is wrong");
}

Copula FitCopula(const Samples& samples, const std::vector<bool>& category) {
  const Index givens = std::ssize(samples.given);
  const Index rows = std::min(samples.size(), kMostRows);
  const auto row = [&](Index i) { return (2 * i + 1) * samples.size() / (2 * rows); };
  Copula copula;
  for (Index a = 0; a < givens; ++a) {
    const std::vector<double>& column = samples.given[a];
    const Index missing =
        std::ranges::count_if(column, [](double value) { return std::isnan(value); });
    Margin& margin = copula.margins.emplace_back(Margin{
        {}, category[a], missing >= (category[a] ? 1 : std::min(kOften, samples.size() / 10 + 1))});
    std::vector<double> sorted;
    for (Index i = 0; i < rows; ++i) {
      if (!std::isnan(column[row(i)])) sorted.push_back(column[row(i)]);
    }
    std::ranges::sort(sorted);
    for (int k = 0; k < kQuantiles && !sorted.empty(); ++k)
      margin.quantiles.push_back(densities::SortedQuantile(sorted, (k + 0.5) / kQuantiles));
  }
  if (givens > kMostJoint) return copula;

  MatrixXd scores(rows, givens);
  for (Index i = 0; i < rows; ++i) scores.row(i) = Scores(copula, samples.Given(row(i)));
  // The correlations are shrunk as by one more row for each given.
  MatrixXd correlation = scores.transpose() * scores;
  const VectorXd scales = (correlation.diagonal().array() + static_cast<double>(givens)).rsqrt();
  correlation = scales.asDiagonal() * correlation * scales.asDiagonal();
  correlation.diagonal().setOnes();
  const MatrixXd precision = correlation.llt().solve(MatrixXd::Identity(givens, givens));
  copula.precision.assign(precision.data(), precision.data() + precision.size());
  copula.reach = 2 * (scores * precision).cwiseProduct(scores).rowwise().sum().maxCoeff();
  return copula;
}

}  // namespace condop::estimator
