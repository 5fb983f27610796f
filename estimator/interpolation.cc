#include "estimator/interpolation.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/sort.h"

namespace condop::estimator {
namespace {

constexpr int kNodes = 7;
constexpr double kCaution = 2;         // The terms left out, over the two highest kept.
constexpr double kGuideError = 1e-3;   // Of the guide's spread.
constexpr double kRoughGuide = 5e-3;   // Likewise.
constexpr std::size_t kLeastGain = 2;  // Queries for each exact answer, or a box is not worth it.
// Along one given and along two. The first boxes then have two nodes or more to a cell of the
// operator's.
constexpr std::array kFirstHalvings = {6, 4};

using Place = std::array<double, 2>;
using Basis = Eigen::Matrix<double, kNodes, 1>;
using Square = Eigen::Matrix<double, kNodes, kNodes>;

struct Row {
  Place place;
  std::size_t index;

  auto operator<=>(const Row&) const = default;
};

// A distinct query.
struct Site {
  Place place;
  std::span<const Row> rows;
  bool done = false;
};

// T_0(t) to T_6(t).
Basis Chebyshev(double t) {
  Basis basis;
  basis.head<2>() << 1, t;
  for (int k = 2; k < kNodes; ++k) basis[k] = 2 * t * basis[k - 1] - basis[k - 2];
  return basis;
}

struct Rule {
  Rule() {
    for (int i = 0; i < kNodes; ++i) {
      nodes[i] = -std::cos(std::numbers::pi * i / (kNodes - 1));
      at_nodes.row(i) = Chebyshev(nodes[i]);
    }
    // The polynomials are orthogonal on these nodes, if the ends count half.
    Basis halves = Basis::Ones();
    halves[0] = halves[kNodes - 1] = 0.5;
    transform =
        2.0 / (kNodes - 1) * halves.asDiagonal() * at_nodes.transpose() * halves.asDiagonal();
    high = at_nodes.rightCols<2>() * transform.bottomRows<2>();
  }

  Basis nodes;
  Square at_nodes;
  Square transform;  // From values to coefficients.
  Square high;       // From values to those of the two highest terms.
};

struct Box {
  explicit Box(std::span<const Site> sites) : lower(sites[0].place), upper(lower) {
    for (const Site& site : sites) {
      for (const int a : {0, 1}) {
        lower[a] = std::min(lower[a], site.place[a]);
        upper[a] = std::max(upper[a], site.place[a]);
      }
    }
  }

  [[nodiscard]] bool Spans(int a) const { return lower[a] < upper[a]; }
  [[nodiscard]] int Nodes(int a) const { return Spans(a) ? kNodes : 1; }
  [[nodiscard]] Basis At(int a, double y) const {
    return Chebyshev(Spans(a) ? 2 * (y - lower[a]) / (upper[a] - lower[a]) - 1 : 0);
  }

  Place lower;
  Place upper;
};

// One curve over a box, less its first value, so that a constant stays exact.
struct Polynomial {
  Polynomial(const Box& box, std::span<const double> values, const Rule& rule) : first(values[0]) {
    const Square centred = Square::NullaryExpr([&](Eigen::Index i, Eigen::Index j) {
      return values[i % box.Nodes(0) * box.Nodes(1) + j % box.Nodes(1)] - first;
    });
    coefficients = rule.transform * centred * rule.transform.transpose();
    const std::array<Square, 2> high = {(rule.high * centred).cwiseAbs(),
                                        (centred * rule.high.transpose()).cwiseAbs()};
    error = centred.allFinite() ? kCaution * (high[0] + high[1]).maxCoeff() : NAN;
    rougher = high[0].maxCoeff() > high[1].maxCoeff() ? 0 : 1;
  }

  [[nodiscard]] double At(const Basis& u, const Basis& v) const {
    return first + u.dot(coefficients.lazyProduct(v));
  }

  double first;
  Square coefficients;
  double error;
  int rougher;  // Of the axes.
};

class Interpolator {
 public:
  Interpolator(const Interpolated& function, std::span<double> values)
      : function_(function), givens_(function.category.size()), values_(values) {}

  void Cover(std::span<Site> sites, int depth) const {
    if (sites.size() < kLeastGain * kNodes) return;
    const Box box(sites);
    const auto levels = [&](int a) { return box.Spans(a) && function_.category[a]; };
    int axis = levels(0) ? 0 : levels(1) ? 1 : depth % 2;
    if (!levels(axis) && depth >= kFirstHalvings[box.Spans(0) && box.Spans(1) ? 1 : 0]) {
      if (sites.size() < kLeastGain * box.Nodes(0) * box.Nodes(1)) return;
      axis = Try(box, sites).value_or(axis);
      sites = sites.subspan(sites.size() - std::ranges::partition(sites, &Site::done).size());
      if (sites.size() < kLeastGain * kNodes) return;
    }
    // Levels are no finer part of the other given's range.
    const int next = depth + (levels(axis) ? 0 : 1);
    const std::array<std::span<Site>, 2> halves = Halves(sites, axis);
    ParallelFor(2, [&](int half) { Cover(halves[half], next); });
  }

 private:
  // Along the other axis, if the sites all agree on this one.
  static std::array<std::span<Site>, 2> Halves(std::span<Site> sites, int axis) {
    const Box box(sites);
    if (!box.Spans(axis)) axis = 1 - axis;
    const auto key = [axis](const Site& site) { return site.place[axis]; };
    std::ranges::nth_element(sites, sites.begin() + std::ssize(sites) / 2, {}, key);
    const double median = key(sites[sites.size() / 2]);
    const std::span<Site> upper = std::ranges::partition(sites, [&](const Site& site) {
      return key(site) < median || key(site) == box.lower[axis];
    });
    return {sites.first(sites.size() - upper.size()), upper};
  }

  // Answers the sites that it can. If the box is too rough, returns the rougher axis.
  [[nodiscard]] std::optional<int> Try(const Box& box, std::span<Site> sites) const {
    CheckInterrupt();
    std::vector<Point> nodes;
    std::vector<double> centres;
    std::vector<double> spreads;
    for (const double u : rule_.nodes.head(box.Nodes(0))) {
      for (const double v : rule_.nodes.head(box.Nodes(1))) {
        nodes.push_back({std::lerp(box.lower[0], box.upper[0], (1 + u) / 2),
                         std::lerp(box.lower[1], box.upper[1], (1 + v) / 2)});
        nodes.back().resize(givens_);
        const auto [centre, spread] = function_.guide(nodes.back());
        centres.push_back(centre);
        spreads.push_back(spread);
      }
    }
    const Polynomial centre(box, centres, rule_);
    const Polynomial spread(box, spreads, rule_);
    // Where even the guide is rough, exact answers would be wasted.
    if (!(centre.error + spread.error <= kRoughGuide * std::ranges::min(spreads)))
      return (centre.error > spread.error ? centre : spread).rougher;
    const Curves exact = function_.exact(nodes);
    std::vector<Polynomial> polynomials;
    for (const auto& [values, tolerance] : exact.curves) {
      if (!(polynomials.emplace_back(box, values, rule_).error <= tolerance))
        return polynomials.back().rougher;
    }

    std::vector<Curves::Estimate> estimates(polynomials.size());
    std::vector<double> own(function_.width);
    for (Site& site : sites) {
      const Basis u = box.At(0, site.place[0]);
      const Basis v = box.At(1, site.place[1]);
      const Anchor guide = function_.guide(std::span(site.place).first(givens_));
      const double miss =
          std::abs(centre.At(u, v) - guide.centre) + std::abs(spread.At(u, v) - guide.spread);
      for (std::size_t k = 0; k < estimates.size(); ++k)
        estimates[k] = {polynomials[k].At(u, v), polynomials[k].error};
      site.done = miss <= kGuideError * guide.spread && exact.read(estimates, own);
      for (const Row& row : site.done ? site.rows : std::span<const Row>())
        std::ranges::copy(own, values_.subspan(row.index * own.size()).begin());
    }
    return std::nullopt;
  }

  const Interpolated& function_;
  std::size_t givens_;
  std::span<double> values_;
  Rule rule_;
};

}  // namespace

std::vector<std::size_t> Interpolate(const Interpolated& function, const Queries& queries,
                                     std::span<double> values) {
  std::vector<std::size_t> left;
  std::vector<Row> rows;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const Place place = {queries.Row(i)[0], queries.givens == 2 ? queries.Row(i)[1] : 0};
    if (std::isfinite(place[0]) && std::isfinite(place[1])) {
      rows.push_back({place, i});
    } else {
      left.push_back(i);
    }
  }
  ParallelSort(std::span(rows));
  std::vector<Site> sites;
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last =
        std::find_if(first, rows.end(), [&](const Row& row) { return row.place != first->place; });
    sites.push_back({first->place, {first, last}});
    first = last;
  }
  if (sites.size() >= kFewestInterpolated) Interpolator(function, values).Cover(sites, 0);
  for (const Site& site : sites) {
    for (const Row& row : site.done ? std::span<const Row>() : site.rows) left.push_back(row.index);
  }
  return left;
}

}  // namespace condop::estimator
