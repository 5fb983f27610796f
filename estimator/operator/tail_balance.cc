#include "estimator/operator/tail_balance.h"

#include <Eigen/Core>
#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "base/sort.h"
#include "neural/kernels/simd.h"
#include "operators/mixture.h"

namespace condop::estimator {
namespace {

using operators::Univariate;
using Tail = TailBalance::Tail;

constexpr double kTailShare = 0.1;
constexpr double kRidge = 0.3;     // Against the variance of a row's excess.
constexpr double kStrongest = 12;  // Of theta times the reach.

double Rho(double x, Anchor anchor, int side) {
  return std::clamp((side == 0 ? -1 : 1) * (x - anchor.centre) / anchor.spread, -1e30, 1e30);
}

auto LogFactors(const Tail& tail, const auto& excesses) {
  return (tail.theta * excesses).max(-80).min(std::max(0.0, tail.theta) * tail.reach);
}

// In the target's own units, so that it is totals that match.
double WeightOf(const AnchoredRow& row) { return row.weight * row.anchor.spread; }

// The indices at which the weights' running sum passes these shares, in the order of `key`.
std::vector<std::size_t> AtShares(std::span<const AnchoredRow> rows,
                                  const std::function<double(const AnchoredRow&)>& key,
                                  const std::vector<double>& shares) {
  std::vector<std::pair<double, std::size_t>> order;
  double total = 0;
  for (const AnchoredRow& row : rows) {
    order.emplace_back(key(row), order.size());
    total += WeightOf(row);
  }
  ParallelSort(std::span(order));
  std::vector<std::size_t> found;
  double sum = 0;
  for (const auto& [value, i] : order) {
    sum += WeightOf(rows[i]);
    while (found.size() < shares.size() && sum >= shares[found.size()] * total) found.push_back(i);
  }
  found.resize(shares.size(), order.back().second);
  return found;
}

// One answer's tail, as probabilities of excesses. The rest of its probability has none.
struct Excesses {
  Eigen::ArrayXd sizes;
  Eigen::ArrayXd masses;
};

Excesses ExcessesOf(const Univariate& p, Anchor anchor, int side, double start) {
  std::vector<double> sizes;
  std::vector<double> masses;
  for (std::size_t i = 0; i + 1 < p.nodes().size(); ++i) {
    const double excess = Rho(std::midpoint(p.nodes()[i], p.nodes()[i + 1]), anchor, side) - start;
    const double mass = (p.cumulative()[i + 1] - p.cumulative()[i]) / p.cumulative().back();
    if (!(excess > 0 && mass > 1e-15)) continue;
    sizes.push_back(excess);
    masses.push_back(mass);
  }
  return {Eigen::ArrayXd::Map(sizes.data(), std::ssize(sizes)),
          Eigen::ArrayXd::Map(masses.data(), std::ssize(masses))};
}

double MeanExcess(std::span<const Excesses> answers, const Tail& tail) {
  double sum = 0;
  for (const auto& [sizes, masses] : answers) {
    const Eigen::ArrayXd tilted = masses * LogFactors(tail, sizes).exp();
    sum += (tilted * sizes).sum() / std::max(1 + (tilted - masses).sum(), 1e-12);
  }
  return sum / static_cast<double>(answers.size());
}

}  // namespace

Univariate TailBalance::Apply(Univariate p, Anchor anchor) const {
  if (p.nodes().empty() || (tails[0].theta == 0 && tails[1].theta == 0)) return p;
  std::vector<double> density = p.density();
  const std::vector<double>& nodes = p.nodes();
  Eigen::ArrayXf factors(nodes.size());
  for (const int side : {0, 1}) {
    const Tail& tail = tails[side];
    const double sign = side == 0 ? -1 : 1;
    const auto start =
        std::ranges::lower_bound(nodes, anchor.centre + sign * anchor.spread * tail.start);
    const Eigen::Index first = side == 0 ? 0 : start - nodes.begin();
    const Eigen::Index count = side == 0 ? start - nodes.begin() : nodes.end() - start;
    const auto x = Eigen::ArrayXd::Map(nodes.data() + first, count);
    factors.head(count) =
        LogFactors(tail,
                   (((x - anchor.centre) * (sign / anchor.spread)).min(1e30) - tail.start).max(0))
            .cast<float>();
    kernels::BestSimd().exp(factors.data(), count);
    for (Eigen::Index i = 0; i < count; ++i) density[first + i] *= factors[i];
  }
  return WithDensity(p, nodes, std::move(density));
}

TailBalance FitTailBalance(
    std::span<const AnchoredRow> rows,
    const std::function<std::pair<Univariate, Anchor>(std::size_t)>& answer) {
  std::vector<double> shares(std::clamp<std::size_t>(rows.size() / 100, 20, 256));
  for (std::size_t k = 0; k < shares.size(); ++k)
    shares[k] = (static_cast<double>(k) + 0.5) / static_cast<double>(shares.size());
  const std::vector<std::size_t> sample = AtShares(
      rows, [](const AnchoredRow& row) { return row.anchor.centre + 3 * row.anchor.spread; },
      shares);
  const std::vector<std::size_t> starts =
      AtShares(rows, [](const AnchoredRow& row) { return Rho(row.x, row.anchor, 1); },
               {kTailShare - 1e-9, 1 - kTailShare + 1e-9});
  TailBalance balance;
  std::array<std::vector<Excesses>, 2> answers;
  for (const int side : {0, 1}) {
    balance.tails[side].start = Rho(rows[starts[side]].x, rows[starts[side]].anchor, side);
    answers[side].resize(sample.size());
  }
  ParallelFor(std::ssize(sample), [&](std::int64_t k) {
    const auto [p, anchor] = answer(sample[k]);
    for (const int side : {0, 1})
      answers[side][k] = ExcessesOf(p, anchor, side, balance.tails[side].start);
  });

  ParallelFor(2, [&](int side) {
    Tail& tail = balance.tails[side];
    double observed = 0;
    double total = 0;
    for (const AnchoredRow& row : rows) {
      const double excess = std::max(0.0, Rho(row.x, row.anchor, side) - tail.start);
      tail.reach = std::max(tail.reach, excess);
      observed += WeightOf(row) * excess;
      total += WeightOf(row);
    }
    const auto surplus = [&](double theta) {
      return MeanExcess(answers[side], {tail.start, tail.reach, theta}) - observed / total +
             kRidge * theta;
    };
    const double now = surplus(0);
    // The ridge alone would make up the difference there.
    const double far = -std::copysign(
        std::min(std::abs(now) / kRidge, kStrongest / std::max(tail.reach, 1.0)), now);
    const double there = surplus(far);
    if (!(now * there < 0)) {
      tail.theta = std::isfinite(there) ? far : 0;
      return;
    }
    std::uintmax_t steps = 30;
    const auto [lower, upper] = boost::math::tools::toms748_solve(
        surplus, std::min(0.0, far), std::max(0.0, far), std::min(now, there), std::max(now, there),
        boost::math::tools::eps_tolerance<double>(16), steps);
    tail.theta = std::midpoint(lower, upper);
  });
  return balance;
}

}  // namespace condop::estimator
