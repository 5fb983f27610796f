#include "operators/truncation.h"

#include <algorithm>
#include <vector>

#include "base/error.h"

namespace condop::operators {
namespace {

using densities::Axis;
using densities::Box;
using densities::Field;
using densities::Grid;
using Eigen::Index;

Grid Inside(const Grid& grid, const Box& box) {
  Require(box.lower.size() == grid.dimension() && box.upper.size() == grid.dimension(),
          "the box must have {} coordinates, as the grid has", grid.dimension());
  std::vector<Axis> axes;
  for (Index a = 0; a < grid.dimension(); ++a) {
    const auto& [nodes, weights] = grid.axes()[a];
    const Index first = (nodes < box.lower[a]).count();
    const Index count = (nodes <= box.upper[a]).count() - first;
    Require(count > 0, "the box holds no node of the grid");
    axes.push_back({nodes.segment(first, count), weights.segment(first, count)});
  }
  return Grid(std::move(axes));
}

// The number in `whole` of each node of `part`.
std::vector<Index> Positions(const Grid& part, const Grid& whole) {
  Require(part.dimension() == whole.dimension(), "the grids have different dimensions");
  std::vector<Index> positions = {0};
  for (Index a = 0; a < whole.dimension(); ++a) {
    const Eigen::ArrayXd& nodes = whole.axes()[a].nodes;
    std::vector<Index> next;
    for (const Index position : positions) {
      for (const double node : part.axes()[a].nodes) {
        const auto found = std::lower_bound(nodes.begin(), nodes.end(), node);
        Require(found != nodes.end() && *found == node, "{} is not a node of the larger grid",
                node);
        next.push_back(position * nodes.size() + (found - nodes.begin()));
      }
    }
    positions = std::move(next);
  }
  return positions;
}

Field Select(const Field& f, densities::Domain part) {
  densities::CheckShape(f.domain, f.values);
  Eigen::ArrayXXd values =
      f.values(Positions(part.target, f.domain.target), Positions(part.given, f.domain.given));
  return {std::move(part), std::move(values)};
}

}  // namespace

Field Clip(Field f, double level) {
  Require(level > 0, "the clip's level must be positive, not {}", level);
  for (double& value : f.values.reshaped()) value = std::clamp(value, -level, level);
  return f;
}

Field Restrict(const Field& f, const Window& window) {
  return Select(f, {Inside(f.domain.target, window.target), Inside(f.domain.given, window.given)});
}

Field RestrictGiven(const Field& f, const Box& box) {
  return Select(f, {f.domain.target, Inside(f.domain.given, box)});
}

Field ZeroExtend(const Field& f, const densities::Domain& whole) {
  densities::CheckShape(f.domain, f.values);
  Field extended{whole, Eigen::ArrayXXd::Zero(whole.target.size(), whole.given.size())};
  extended.values(Positions(f.domain.target, whole.target),
                  Positions(f.domain.given, whole.given)) = f.values;
  return extended;
}

Field FlooredCondition(Field f, double delta, const Box& box) {
  Require(delta > 0, "delta must be positive, not {}", delta);
  f.values = f.values.max(0);
  f.values.rowwise() *=
      (box.Indicator(f.domain.given) / GivenMarginal(f).max(delta)).transpose().eval();
  return f;
}

}  // namespace condop::operators
