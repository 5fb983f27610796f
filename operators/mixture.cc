#include "operators/mixture.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>

namespace condop::operators {
namespace {

// The nearest number on one side that is neither denormal nor a denormal distance away. A process
// may flush those to zero.
double Beside(double x, double side) {
  const double next = std::nextafter(x, side * std::numeric_limits<double>::infinity());
  constexpr double kLeast = 4 * std::numeric_limits<double>::min();
  return std::abs(next - x) >= kLeast ? next : x + side * kLeast;
}

std::vector<double> AllNodes(const std::vector<Component>& components) {
  std::vector<double> nodes;
  Interval support{INFINITY, -INFINITY};
  for (const auto& [weight, distribution] : components) {
    const std::vector<double>& own = distribution.nodes();
    if (own.empty()) continue;
    support = {std::min(support.lower, own.front()), std::max(support.upper, own.back())};
    // A jump is a ramp between neighbouring numbers.
    const std::ptrdiff_t before = std::ssize(nodes);
    nodes.push_back(Beside(own.front(), -1));
    nodes.insert(nodes.end(), own.begin(), own.end());
    nodes.push_back(Beside(own.back(), 1));
    std::ranges::inplace_merge(nodes, nodes.begin() + before);
  }
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  // The mixture itself needs no ramp, and must stay within its components' bounds.
  std::erase_if(nodes, [&](double x) { return x < support.lower || x > support.upper; });
  return nodes;
}

}  // namespace

Univariate Mix(std::vector<Component> components, std::vector<Atom> atoms) {
  if (components.size() == 1 && atoms.empty()) return std::move(components[0].distribution);
  std::vector<double> nodes = AllNodes(components);
  std::vector<double> density(nodes.size());
  for (const auto& [weight, distribution] : components) {
    for (const auto& [value, mass] : distribution.atoms()) atoms.push_back({value, weight * mass});
    const std::vector<double>& x = distribution.nodes();
    const std::vector<double>& p = distribution.density();
    if (x.empty()) continue;
    std::size_t k = 0;
    for (std::size_t i = std::ranges::lower_bound(nodes, x[0]) - nodes.begin();
         i < nodes.size() && nodes[i] <= x.back(); ++i) {
      while (k + 2 < x.size() && x[k + 1] <= nodes[i]) ++k;
      const double t = (nodes[i] - x[k]) / (x[k + 1] - x[k]);
      density[i] += weight * ((1 - t) * p[k] + t * p[k + 1]);
    }
  }

  std::ranges::stable_sort(atoms, {}, &Atom::value);
  std::vector<Atom> merged;
  for (const auto& [value, mass] : atoms) {
    if (merged.empty() || merged.back().value != value) merged.push_back({value, 0});
    merged.back().mass += mass;
  }
  return {std::move(nodes), std::move(density), std::move(merged)};
}

Univariate WithDensity(const Univariate& p, std::vector<double> nodes,
                       std::vector<double> density) {
  const Eigen::Index pieces = std::ssize(nodes) - 1;
  const auto x = Eigen::ArrayXd::Map(nodes.data(), pieces + 1);
  auto q = Eigen::ArrayXd::Map(density.data(), pieces + 1);
  const double mass =
      ((x.tail(pieces) - x.head(pieces)) * (q.head(pieces) + q.tail(pieces))).sum() / 2;
  const double scale = p.cumulative().back() / mass;
  if (!std::isnormal(scale)) return p;
  q *= scale;
  return {std::move(nodes), std::move(density), p.atoms()};
}

std::optional<Univariate> Shift(const Univariate& distribution, double offset, Interval bounds) {
  std::vector<double> nodes;
  std::vector<double> density;
  double mass = 0;
  for (std::size_t i = 0; i < distribution.nodes().size(); ++i) {
    const double moved = distribution.nodes()[i] + offset;
    const double x = std::clamp(moved, bounds.lower, bounds.upper);
    if (!nodes.empty() && x == nodes.back()) continue;
    const double p = x == moved ? distribution.density()[i] : distribution.Pdf(x - offset);
    if (!nodes.empty()) mass += (x - nodes.back()) * (p + density.back()) / 2;
    nodes.push_back(x);
    density.push_back(p);
  }
  if (mass < 1e-3) return std::nullopt;
  return Univariate(std::move(nodes), std::move(density));
}

}  // namespace condop::operators
