#include "estimator/method/misfit.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <tuple>

#include "base/random.h"
#include "base/sort.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Order = std::vector<Index>;

// Orders in which neighbours are near: by each given, and for two also by a k-d tree. Ties are in
// random order, since the rows come sorted by their target.
std::vector<Order> NeighbourOrders(const Samples& rows, const std::vector<bool>& category) {
  const Order places = Shuffled(rows.size(), 3);
  const auto by = [&](std::size_t a, std::size_t then) {
    return [&, a, then](Index i, Index j) {
      return std::tuple(rows.given[a][i], rows.given[then][i], places[i]) <
             std::tuple(rows.given[a][j], rows.given[then][j], places[j]);
    };
  };
  const std::size_t last = rows.given.size() - 1;
  std::vector<Order> orders(last + 1, places);
  for (std::size_t a = 0; a <= last; ++a) ParallelSort(std::span(orders[a]), by(a, last - a));
  if (last == 0 || category[0] || category[1]) return orders;
  Order& tree = orders.emplace_back(places);
  std::size_t axis = 0;
  for (Index size = Index{1} << std::bit_width(tree.size()); size > 2; size /= 2, axis = 1 - axis) {
    for (Index first = 0; first + size / 2 < rows.size(); first += size) {
      std::nth_element(tree.begin() + first, tree.begin() + first + size / 2,
                       tree.begin() + std::min(rows.size(), first + size), by(axis, 1 - axis));
    }
  }
  return orders;
}

// The greatest over the sizes of blocks. Self-normalised, so the scores may differ in variance.
double Clustering(const ArrayXd& scores) {
  ArrayXd sums = scores - scores.mean();
  ArrayXd squares = sums.square();
  const double own = squares.sum();
  const double fourths = squares.square().sum();
  double greatest = 0;
  for (Index size = 2; size <= 512 && sums.size() >= 16; size *= 2) {
    for (ArrayXd* values : {&sums, &squares}) {
      const Index pairs = values->size() / 2;
      ArrayXd next = (*values)(Eigen::seqN(0, pairs, 2)) + (*values)(Eigen::seqN(1, pairs, 2));
      if (values->size() % 2 == 1) next[pairs - 1] += (*values)[2 * pairs];
      *values = std::move(next);
    }
    const double variance = 2 * (squares.square().sum() - fourths);
    if (!(variance > 1e-12 * own * own)) continue;
    // The cube root makes a chi-squared sum of few blocks about normal (Wilson and Hilferty, 1931).
    greatest =
        std::max(greatest, (std::cbrt(sums.square().sum() / own) - 1) * 3 * own /
                               std::sqrt(variance + 2 * fourths / static_cast<double>(size)));
  }
  return greatest;
}

double Coincidence(const ArrayXd& u) {
  constexpr Index kNeighbours = 3;
  double greatest = 0;
  for (const double radius : {1.0 / 16, 1.0 / 64}) {
    double near = 0;
    double expected = 0;
    const Index count = u.size() / 2;
    for (Index lag = 1; lag <= kNeighbours && lag < count; ++lag) {
      const Index size = u.size() - lag;
      near += static_cast<double>(((u.head(size) - u.tail(size)).abs() < radius).count());
      expected += static_cast<double>(size) * radius * (2 - radius);
    }
    greatest = std::max(greatest, 2 * (std::sqrt(near) - std::sqrt(expected)));
  }
  return greatest;
}

}  // namespace

double Misfit(const DirectFit& fit, const std::vector<bool>& category) {
  const Index rows = fit.rows.size();
  ArrayXd u(rows);
  ArrayXd middles(rows);
  ArrayXd sizes(rows);
  Random random{17};
  for (Index i = 0; i < rows; ++i) {
    const auto [below, mass] = fit.scores[i];
    u[i] = below + mass * random.Uniform();
    // The means of u - 1/2 and of its square over the outcome: no noise hides a rare event in them.
    middles[i] = below + mass / 2 - 0.5;
    sizes[i] = middles[i] * middles[i] + (mass * mass - 1) / 12;
  }
  // Uneven weights may depend on the target, and then only weighted means are 0.
  const ArrayXd weights = ArrayXd::NullaryExpr(rows, [&](Index i) { return fit.rows.Weight(i); });
  middles *= weights;
  sizes *= weights;
  double greatest = 0;
  for (const Order& order : NeighbourOrders(fit.rows, category)) {
    greatest = std::max({greatest, Clustering(middles(order)), Clustering(sizes(order)),
                         fit.rows.weight.empty() ? Coincidence(u(order)) : 0});
  }
  return greatest;
}

}  // namespace condop::estimator
