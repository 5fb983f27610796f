#include "operators/pair_bounds.h"

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "densities/norms.h"
#include "operators/truncation.h"

namespace condop::operators {

PairBounds BoundPair(const densities::Field& p, const densities::Field& q, double alpha,
                     const std::optional<densities::Box>& box) {
  Require(alpha > 0 && alpha <= 1, "alpha must be in (0, 1], not {}", alpha);
  for (const densities::Field* f : {&p, &q}) {
    Require(f->values.allFinite() && (f->values >= 0).all(),
            "a density holds a negative value, an infinity or NaN");
  }
  const Eigen::VectorXd far = Eigen::VectorXd::Constant(p.domain.given.dimension(),
                                                        std::numeric_limits<double>::infinity());
  const densities::Box b = box.value_or(densities::Box{-far, far});
  const double eta = SupNorm(p - q);
  const double delta = std::min(Delta(p), Delta(q));
  const double delta_on_box = !box ? delta : WithContext("--box", [&] {
    return std::min(Delta(RestrictGiven(p, b)), Delta(RestrictGiven(q, b)));
  });

  PairBounds result{eta, delta, delta_on_box};
  const auto add = [&](const char* statement, const std::string& unmet,
                       const std::function<Bound()>& bound) {
    result.bounds.push_back(
        {statement, unmet.empty() ? std::optional(bound()) : std::nullopt, unmet});
  };
  const std::string on_e = delta > 0 ? "" : "delta is 0";
  const std::string on_b = delta_on_box > 0 ? "" : "delta is 0 on B; choose a smaller --box";
  const std::string near = delta > 0 && eta > ExtensionRadius(p)
                               ? fmt::format("eta is over the radius {:.4g}", ExtensionRadius(p))
                               : on_e;
  add("Lemma 4.1", on_e, [&] { return KernelBound(p, q); });
  add("Lemma 4.1, sharper", on_e, [&] { return SharpKernelBound(p, q); });
  add("Corollary 4.2", on_e, [&] { return BallBound(p, q); });
  add("Lemma 4.3", on_b, [&] { return L1Bound(p, q, b); });
  add("Lemma 4.3, sharper", on_b, [&] { return SharpL1Bound(p, q, b); });
  add("Theorem 4.4", on_e, [&] { return InContextBound(p, q); });
  add("Corollary 4.5", on_e, [&] { return HolderBound(p, q, alpha); });
  add("Corollary 4.5, sharper", on_e, [&] { return SharpHolderBound(p, q, alpha); });
  add("Remark E.2", on_e, [&] { return GivenHolderBound(p, q, alpha); });
  add("Lemma B.1", "", [&] { return MarginalBound(p, q); });
  add("Theorem 4.6, floor", near, [&] { return FloorBound(p, q); });
  add("Theorem 4.6", near, [&] { return ExtensionBound(p, q); });
  return result;
}

}  // namespace condop::operators
