#include "estimator/assimilation/likelihood_table.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/error.h"
#include "neural/kernels/simd.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

struct Node {
  double t;
  double log;
};

constexpr double kReach = 1e6;
constexpr double kImpossible = -1e300;

// The points that cut each coarse interval in eight. One is coarse if the likelihood changes much
// across it, where that is high or beside a peak.
std::vector<double> Refinements(const std::vector<Node>& nodes) {
  constexpr double kStep = 0.3;
  constexpr double kDepth = 12;
  constexpr int kPieces = 8;
  const double top = std::ranges::max(nodes, {}, &Node::log).log;
  const auto sharp_peak = [&](std::size_t i) {
    if (i == 0 || i + 1 == nodes.size()) return false;
    const auto [lower, higher] = std::minmax(nodes[i - 1].log, nodes[i + 1].log);
    return nodes[i].log >= higher && nodes[i].log - lower > kStep;
  };
  std::vector<double> added;
  for (std::size_t i = 0; i + 1 < nodes.size(); ++i) {
    const auto [lower, higher] = std::minmax(nodes[i].log, nodes[i + 1].log);
    const double width = nodes[i + 1].t - nodes[i].t;
    const bool coarse =
        (higher - lower > kStep && higher > top - kDepth) || sharp_peak(i) || sharp_peak(i + 1);
    for (int k = 1; coarse && width > 1e-13 * (1 + std::abs(nodes[i].t)) && k < kPieces; ++k)
      added.push_back(nodes[i].t + width * k / kPieces);
  }
  return added;
}

}  // namespace

LikelihoodTable::LikelihoodTable(const Observation& observation, double mean, double deviation) {
  constexpr std::size_t kMostNodes = 20'000;
  // 0.04 apart within the ensemble, and 2% apart far from it.
  const double end = std::asinh(kReach / 2);
  const ArrayXd first = 2 * ArrayXd::LinSpaced(1401, -end, end).sinh();
  std::vector<double> added(first.begin(), first.end());
  if (observation.possible) {
    const double t = (*observation.possible - mean) / deviation;
    Require(std::abs(t) < kReach, "it lies over {} standard deviations from the ensemble", kReach);
    if (const auto place = std::ranges::lower_bound(added, t); place == added.end() || *place != t)
      added.insert(place, t);
  }
  std::vector<Node> nodes;
  for (; !added.empty() && nodes.size() < kMostNodes; added = Refinements(nodes)) {
    const ArrayXd logs = observation.log_likelihood(
        mean + deviation * ArrayXd::Map(added.data(), std::ssize(added)));
    Require(logs.size() == std::ssize(added), "the log-likelihood gave {} values for {}",
            logs.size(), added.size());
    Require(!(logs == HUGE_VAL).any(), "the likelihood is infinite");
    for (Index i = 0; i < logs.size(); ++i)
      nodes.push_back({added[i], std::fmax(logs[i], kImpossible)});
    std::ranges::inplace_merge(nodes, nodes.end() - logs.size(), {}, &Node::t);
  }
  nodes_ = ArrayXd::NullaryExpr(std::ssize(nodes), [&](Index i) { return nodes[i].t; });
  logs_ = ArrayXd::NullaryExpr(std::ssize(nodes), [&](Index i) { return nodes[i].log; });
  Require(logs_.maxCoeff() > kImpossible, "the likelihood is 0 at every value that was tried");
  logs_ -= logs_.maxCoeff();
}

double LikelihoodTable::Inflation(double odds) const {
  const Index last = nodes_.size() - 1;
  std::vector<double> squares;
  std::vector<double> logs;  // Of each node's share of the integral of L.
  for (Index i = 0; i <= last; ++i) {
    if (logs_[i] < -600) continue;
    squares.push_back(nodes_[i] * nodes_[i]);
    logs.push_back(logs_[i] + std::log(nodes_[std::min(i + 1, last)] - nodes_[i - (i > 0)]));
  }
  double sum = 0;
  double total = 0;
  // The k-th scale is 2^(k / 2), with the odds 2^-k.
  for (int k = 0; std::ldexp(1, k) < kReach * kReach; ++k) {
    const double variance = std::ldexp(1, k);
    const ArrayXd terms = ArrayXd::Map(logs.data(), std::ssize(logs)) -
                          ArrayXd::Map(squares.data(), std::ssize(logs)) / (2 * variance);
    const double peak = std::max(terms.maxCoeff(), -650.0);
    Eigen::ArrayXf shares = (terms - peak).max(-80).cast<float>();
    kernels::BestSimd().exp(shares.data(), shares.size());
    const double weight =
        (k == 0 ? 1 : odds / variance) / std::sqrt(variance) * std::exp(peak) * shares.sum();
    sum += weight * k * std::numbers::ln2 / 2;
    total += weight;
  }
  return std::exp(sum / total);
}

operators::Univariate LikelihoodTable::Posterior(const operators::Univariate& prior,
                                                 double inflation) const {
  // The prior's own nodes too, since it may have peaks that are narrower than the table's steps.
  std::vector<double> nodes(nodes_.begin(), nodes_.end());
  for (const double t : prior.nodes()) {
    if (std::abs(inflation * t) < nodes_[nodes_.size() - 1]) nodes.push_back(inflation * t);
  }
  std::ranges::inplace_merge(nodes, nodes.begin() + nodes_.size());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  std::vector<double> density;
  Index i = 0;
  for (const double t : nodes) {
    while (nodes_[i + 1] < t) ++i;
    const double log =
        std::lerp(logs_[i], logs_[i + 1], (t - nodes_[i]) / (nodes_[i + 1] - nodes_[i]));
    // A trace of a normal law lets the observation decide in a gap of the prior, or beyond its end.
    const double own = t / inflation;
    density.push_back(log < -300 ? 0
                                 : std::exp(log) *
                                       (prior.Pdf(own) + 1e-250 + 1e-6 * std::exp(-own * own / 2)));
  }
  return {std::move(nodes), std::move(density)};
}

}  // namespace condop::estimator
