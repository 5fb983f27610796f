#include "estimator/learners/target_grid.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/error.h"

namespace condop::estimator {

using Eigen::ArrayXf;
using Eigen::Index;

Index TargetGrid::Locate(double x) const {
  Index cell = std::min<Index>(size() - 1, std::ranges::lower_bound(upper, x) - upper.begin());
  // A point mass follows the bin that ends at it.
  if (cell + 1 < size() && upper[cell + 1] == x) ++cell;
  return cell;
}

double TargetGrid::Target(double z) const {
  const Index c = std::upper_bound(edges.begin() + 1, edges.end() - 1, z) - edges.begin() - 1;
  const double share = (z - edges[c]) / (edges[c + 1] - edges[c]);
  return std::lerp(lower[c], upper[c], std::fmin(std::fmax(share, 0), 1));
}

double TargetGrid::LeastWidth(double x) const {
  Index c = Locate(x);
  while (c + 1 < size() && lower[c] == upper[c]) ++c;
  while (c > 0 && lower[c] == upper[c]) --c;
  return lower[c] == upper[c] ? 1 : upper[c] - lower[c];
}

ArrayXf TargetGrid::Widths() const {
  const auto z = ArrayXf::Map(edges.data(), size() + 1);
  const ArrayXf widths = (z.tail(size()) - z.head(size())).max(1e-6F);
  return (widths > kFar / 2).select(1, widths);
}

ArrayXf TargetGrid::Centres() const {
  const auto z = ArrayXf::Map(edges.data(), size() + 1);
  const ArrayXf half = Widths() / 2;
  return (z.head(size()) > -kFar).select(z.head(size()) + half, z.tail(size()) - half);
}

ArrayXf TargetGrid::Masses(const operators::Univariate& distribution) const {
  ArrayXf masses(size());
  const std::vector<double>& x = distribution.nodes();
  const std::vector<double>& p = distribution.density();
  const std::vector<double>& cumulative = distribution.cumulative();
  std::size_t k = 0;
  // The density's integral, at values that increase.
  const auto integral = [&](double to) {
    if (x.empty() || to <= x.front()) return 0.0;
    if (to >= x.back()) return cumulative.back();
    while (x[k + 1] <= to) ++k;
    const double width = to - x[k];
    return cumulative[k] + width * (p[k] + (p[k + 1] - p[k]) * (width / (x[k + 1] - x[k])) / 2);
  };
  double below = integral(lower[0]);
  for (Index c = 0; c < size(); ++c) {
    const double through = integral(upper[c]);
    masses[c] = static_cast<float>(std::max(0.0, through - std::exchange(below, through)));
  }
  for (const auto& [value, mass] : distribution.atoms()) {
    if (value >= lower.front() && value <= upper.back())
      masses[Locate(value)] += static_cast<float>(mass);
  }
  return masses;
}

operators::Univariate TargetGrid::Distribution(const ArrayXf& masses) const {
  std::vector<operators::Atom> atoms;
  std::vector<double> nodes(2 * lower.size() + 1);
  std::vector<double> density(nodes.size());
  std::size_t last = 0;
  double root = 0;  // Of the last bin's mean density.
  // Each bin has a node at both ends and one in the middle, which first holds its mean density.
  for (Index c = 0; c < size(); ++c) {
    if (lower[c] == upper[c]) {
      atoms.push_back({lower[c], masses[c]});
      continue;
    }
    const double mean = masses[c] / (upper[c] - lower[c]);
    const double before = std::exchange(root, std::sqrt(mean));
    if (last == 0) nodes[0] = lower[c];
    density[last] = last == 0 ? mean : std::min(before * root, 1.5 * std::min(density[last], mean));
    nodes[last + 1] = std::midpoint(lower[c], upper[c]);
    nodes[last + 2] = upper[c];
    density[last + 1] = density[last + 2] = mean;
    last += 2;
  }
  nodes.resize(last == 0 ? 0 : last + 1);
  density.resize(nodes.size());
  for (std::size_t i = 1; i < nodes.size(); i += 2)
    density[i] = 2 * density[i] - (density[i - 1] + density[i + 1]) / 2;
  return {std::move(nodes), std::move(density), std::move(atoms)};
}

void TargetGrid::Validate() const {
  Require(!lower.empty() && upper.size() == lower.size() && edges.size() == lower.size() + 1 &&
              std::ranges::is_sorted(edges) && edges.front() >= -kFar && edges.back() <= kFar,
          "the target's cells are wrong");
}

}  // namespace condop::estimator
