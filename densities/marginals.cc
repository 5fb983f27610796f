#include "densities/marginals.h"

#include <cmath>
#include <limits>

#include "base/error.h"

namespace condop::densities {
namespace {

void CheckDelta(double delta) { Require(delta > 0, "delta must be positive, not {}", delta); }

bool Covers(const Grid& grid, const Box& box) {
  for (Index a = 0; a < grid.dimension(); ++a) {
    const auto& [nodes, weights] = grid.axes()[a];
    const double margin = grid.axes()[a].Overhang() + 1e-12 * weights.sum();
    if (box.lower[a] < nodes[0] - margin || box.upper[a] > nodes.maxCoeff() + margin) return false;
  }
  return true;
}

}  // namespace

Eigen::ArrayXd GivenMarginal(const Field& joint) {
  CheckShape(joint.domain, joint.values);
  return joint.values.matrix().transpose() * joint.domain.target.weights().matrix();
}

Eigen::ArrayXd LogGivenMarginal(const LogField& joint) {
  CheckShape(joint.domain, joint.values);
  return Eigen::ArrayXd::NullaryExpr(joint.values.cols(), [&](Index j) {
    return LogSumExp(joint.values.col(j), joint.domain.target.weights());
  });
}

Eigen::ArrayXd TargetMarginal(const Field& joint) {
  CheckShape(joint.domain, joint.values);
  return joint.values.matrix() * joint.domain.given.weights().matrix();
}

double Mass(const Field& joint) {
  return (GivenMarginal(joint) * joint.domain.given.weights()).sum();
}

double LogMass(const LogField& joint) {
  return LogSumExp(LogGivenMarginal(joint), joint.domain.given.weights());
}

Field Normalised(Field joint) {
  const double mass = Mass(joint);
  Require(mass > 0 && std::isfinite(mass), "cannot normalise a function of mass {}", mass);
  joint.values /= mass;
  return joint;
}

Eigen::ArrayXd Box::Indicator(const Grid& grid) const {
  Require(lower.size() == grid.dimension() && upper.size() == grid.dimension(),
          "the box must have {} coordinates, as the grid has", grid.dimension());
  Eigen::ArrayXd inside = Eigen::ArrayXd::NullaryExpr(grid.size(), [&](Index node) {
    const Eigen::ArrayXd point = grid.Point(node);
    return (point >= lower.array() && point <= upper.array()).all() ? 1.0 : 0.0;
  });
  Require(inside.sum() > 0, "the box holds no node of the grid");
  return inside;
}

double Delta(const Field& joint) { return GivenMarginal(joint).minCoeff<Eigen::PropagateNaN>(); }

double Delta(const Field& joint, const Box& box) {
  const double least = (box.Indicator(joint.domain.given) > 0)
                           .select(GivenMarginal(joint), std::numeric_limits<double>::infinity())
                           .minCoeff<Eigen::PropagateNaN>();
  return Covers(joint.domain.given, box) ? least : std::min(least, 0.0);
}

bool IsDensity(const Field& joint, double tolerance) {
  return std::abs(Mass(joint) - 1) <= tolerance && (joint.values >= 0).all();
}

bool InXDelta(const Field& joint, double delta, double tolerance) {
  CheckDelta(delta);
  return IsDensity(joint, tolerance) && Delta(joint) >= delta * (1 - 1e-12);
}

bool InXPlus(const Field& joint, double tolerance) {
  return IsDensity(joint, tolerance) && Delta(joint) > 0;
}

bool InUDelta(const Field& joint, double delta, const Box& box, double tolerance) {
  CheckDelta(delta);
  return IsDensity(joint, tolerance) && Delta(joint, box) >= delta * (1 - 1e-12);
}

}  // namespace condop::densities
