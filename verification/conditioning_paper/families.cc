#include "verification/conditioning_paper/families.h"

#include <cmath>
#include <numbers>

#include "densities/marginals.h"

namespace condop::verification {
namespace {

using densities::Axis;
using densities::Domain;
using densities::Field;
using densities::Grid;
using Eigen::ArrayXd;
using Eigen::ArrayXXd;

constexpr int kNodes = 64;

Domain TwoRows(int nodes) {
  return {Grid(Axis::Midpoint(0, 1, nodes)), Grid(Axis::Midpoint(0, 1, 2))};
}

// Column j is heights[j] times s.
ArrayXXd Spike(const ArrayXd& heights) {
  ArrayXXd values = -heights.transpose().replicate(kNodes, 1);
  values.row(0) = heights.transpose();
  return values;
}

Case AcrossZero(const char* origin, double t, double power) {
  const Domain domain{Grid(Axis::Trapezoid(0, 1, 9)),
                      Grid(Axis::Trapezoid(Eigen::Array4d(-1, -t, t, 1)))};
  const Field p =
      Normalised(Tabulate(domain, [&](const Eigen::VectorXd& x, const Eigen::VectorXd& y) {
        return std::pow(std::abs(y[0]), power) *
               (1 + std::copysign(0.5, y[0]) * std::cos(std::numbers::pi * x[0]));
      }));
  return {origin, p, p};
}

}  // namespace

Case SpikePair(double t) {
  return {"spike family",
          {TwoRows(kNodes), ArrayXXd::Ones(kNodes, 2)},
          {TwoRows(kNodes), 1 + Spike(Eigen::Array2d(t, -t))}};
}

Case NarrowSpikePair(double t) {
  const Domain domain{Grid(Axis{ArrayXd{{0.5, 500.5}}, ArrayXd{{1, 999}}}),
                      Grid(Axis::Midpoint(0, 10, 2))};
  const ArrayXXd p = ArrayXXd::Constant(2, 2, 1e-4);
  return {"narrow spike family", {domain, p}, {domain, p * (1 + ArrayXXd{{t, -t}, {-t, t}})}};
}

Case DisjointPair(double t) {
  const double delta = 1 - t / 2;
  const ArrayXXd p{{2 * delta, 2 * delta}, {0, 2 * t}};
  return {"disjoint family", {TwoRows(2), p}, {TwoRows(2), p.rowwise().reverse()}};
}

Case HolderPair(double t) {
  const Axis given{ArrayXd{{0, 0.5 - t, 0.5, 0.5 + t, 1}}, ArrayXd{{3, 2, 2, 2, 3}} / 12};
  const Domain domain{Grid(Axis::Midpoint(0, 1, kNodes)), Grid(given)};
  const ArrayXXd p = 1 + Spike(t * ArrayXd{{-1, -1, 0, 1, 1}});
  return {"Hoelder family", {domain, p}, {domain, p + Spike(t * ArrayXd{{-1, 1, 1, 1, -1}})}};
}

Case ShiftPair(double t) {
  return {"shifted rows",
          {TwoRows(2), ArrayXXd::Ones(2, 2)},
          {TwoRows(2), ArrayXXd{{1 - t, 1 + t}, {1 - t, 1 + t}}}};
}

Case VanishingMarginal(double t) { return AcrossZero("vanishing marginal", t, 1); }

Case SwappedRows(double t) {
  Case c = AcrossZero("swapped rows", t, 1);
  c.q.values.col(1).swap(c.q.values.col(2));
  return c;
}

Case JumpingRows(double t) { return AcrossZero("jumping rows", t, 0); }

}  // namespace condop::verification
