// The functions under test. The statements call them only through this table, so that a test can
// put a wrong one in its place and see the check fail.
#pragma once

#include <functional>

#include "operators/bounds.h"
#include "operators/truncation_bounds.h"

namespace condop::verification {

template <class... More>
using PairBound =
    std::function<operators::Bound(const densities::Field& p, const densities::Field& q, More...)>;

struct BoundFunctions {
  using Field = densities::Field;

  PairBound<> kernel = operators::KernelBound;
  PairBound<> sharp_kernel = operators::SharpKernelBound;
  PairBound<> ball = operators::BallBound;
  PairBound<const densities::Box&> l1 = operators::L1Bound;
  PairBound<const densities::Box&> sharp_l1 = operators::SharpL1Bound;
  PairBound<> in_context = [](const Field& p, const Field& q) {
    return operators::InContextBound(p, q);
  };
  PairBound<double> holder = [](const Field& p, const Field& q, double alpha) {
    return operators::HolderBound(p, q, alpha);
  };
  PairBound<double> sharp_holder = operators::SharpHolderBound;
  PairBound<double> given_holder = operators::GivenHolderBound;
  PairBound<> marginal = operators::MarginalBound;
  std::function<double(const Field&)> extension_radius = operators::ExtensionRadius;
  PairBound<> floor = operators::FloorBound;
  PairBound<> extension = operators::ExtensionBound;
  std::function<operators::Bound(const Field&, double)> clip_range = operators::ClipRangeBound;
  PairBound<double> clip_lipschitz = operators::ClipLipschitzBound;
  std::function<double(const Field&, double)> clip_residual = operators::ClipResidual;
  PairBound<double, const densities::Box&> floored = operators::FlooredBound;
};

}  // namespace condop::verification
