#include "densities/wasserstein.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/successive_shortest_path_nonnegative_weights.hpp>
#include <cmath>
#include <cstdint>

#include "base/error.h"

namespace condop::densities {
namespace {

using std::int64_t;
using Traits = boost::adjacency_list_traits<boost::vecS, boost::vecS, boost::directedS>;
using Network = boost::adjacency_list<
    boost::vecS, boost::vecS, boost::directedS, boost::no_property,
    boost::property<
        boost::edge_capacity_t, int64_t,
        boost::property<boost::edge_residual_capacity_t, int64_t,
                        boost::property<boost::edge_reverse_t, Traits::edge_descriptor,
                                        boost::property<boost::edge_weight_t, int64_t>>>>>;

// Boost tests reduced costs for their sign, so they must be exact. A path's sum still fits.
constexpr double kMassUnits = 0x1p60;
constexpr double kCostUnits = 0x1p40;

Traits::edge_descriptor Connect(Network& network, Index from, Index to, double mass, double cost) {
  const auto forward = add_edge(from, to, network).first;
  const auto backward = add_edge(to, from, network).first;
  put(boost::edge_capacity, network, forward, std::llround(mass * kMassUnits));
  put(boost::edge_weight, network, forward, std::llround(cost * kCostUnits));
  put(boost::edge_weight, network, backward, -std::llround(cost * kCostUnits));
  put(boost::edge_reverse, network, forward, backward);
  put(boost::edge_reverse, network, backward, forward);
  return forward;
}

}  // namespace

double Wasserstein(const Measure& mu, const Measure& nu, double p) {
  Require(mu.dimension() == nu.dimension(), "the measures have dimensions {} and {}",
          mu.dimension(), nu.dimension());
  Require(p >= 1 && std::isfinite(p), "p must be finite and at least 1, not {}", p);
  const Index n = mu.size();
  const Index m = nu.size();
  Require(n * m <= 1 << 20, "the measures have {} and {} points; the limit is 2^20 pairs", n, m);
  const Eigen::ArrayXXd distances = Eigen::ArrayXXd::NullaryExpr(n, m, [&](Index i, Index j) {
    return (mu.points().col(i) - nu.points().col(j)).stableNorm();
  });
  const double diameter = distances.maxCoeff();
  if (diameter == 0) return 0;
  const Eigen::ArrayXXd costs = (distances / diameter).pow(p);

  const Index source = n + m;
  const Index sink = source + 1;
  Network network(sink + 1);
  std::vector<Traits::edge_descriptor> routes;
  for (Index i = 0; i < n; ++i) Connect(network, source, i, mu.weights()[i], 0);
  for (Index j = 0; j < m; ++j) {
    Connect(network, n + j, sink, nu.weights()[j], 0);
    for (Index i = 0; i < n; ++i) routes.push_back(Connect(network, i, n + j, 2, costs(i, j)));
  }
  boost::successive_shortest_path_nonnegative_weights(network, source, sink);

  double total = 0;
  for (Index r = 0; r < n * m; ++r) {
    const int64_t flow = get(boost::edge_capacity, network, routes[r]) -
                         get(boost::edge_residual_capacity, network, routes[r]);
    total += static_cast<double>(flow) / kMassUnits * costs(r);
  }
  return diameter * std::pow(total, 1 / p);
}

}  // namespace condop::densities
