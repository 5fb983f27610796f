#include "verification/user_pair.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/error.h"
#include "densities/norms.h"
#include "operators/bounds.h"
#include "operators/truncation.h"
#include "verification/cases.h"

namespace condop::verification {
namespace {

using densities::Field;
using operators::Bound;

Result Judge(std::string statement, const Bound& bound) {
  Result result{.statement = std::move(statement),
                .holds = bound.Holds(),
                .worst_ratio = bound.Ratio(),
                .evidence = fmt::format("{:.4g} <= {:.4g}", bound.lhs, bound.rhs),
                .details = {{"lhs", bound.lhs}, {"rhs", bound.rhs}, {"empty", bound.Empty()}}};
  if (bound.Empty())
    result.evidence += fmt::format("; empty, as the left side cannot exceed {:.4g}", bound.trivial);
  return result;
}

plot::Panel Sides(const std::vector<Result>& results) {
  plot::Panel panel{"The pair's bounds", {"right side", 1e300, 1e-300, true}};
  for (const Result& result : results) {
    if (!result.holds) continue;
    const plot::Point point{std::min(result.details["rhs"].get<double>(), 1e150),
                            result.details["lhs"]};
    if (point.x < 1e-150 || point.y < 1e-150) continue;
    panel.x.lower = std::min(panel.x.lower, point.y / 3);
    panel.x.upper = std::max({panel.x.upper, point.x * 3, point.y * 3});
    const std::size_t index = panel.series.size();
    panel.series.push_back({plot::Series::Style::kDots,
                            {point},
                            plot::Palette(index, 0.8),
                            index < 7 ? 3.5 : 1.8,
                            result.statement});
  }
  if (panel.series.empty()) panel.x = {"right side", 0.1, 10, true};
  panel.y = {"left side", panel.x.lower, panel.x.upper, true};
  panel.series.push_back({plot::Series::Style::kLine,
                          {{panel.x.lower, panel.x.lower}, {panel.x.upper, panel.x.upper}},
                          {},
                          0.8,
                          "equality"});
  return panel;
}

}  // namespace

PairReport CheckPair(const Field& p, const Field& q, double alpha,
                     const std::optional<densities::Box>& box) {
  using namespace operators;
  const double eta = SupNorm(p - q);
  const double delta = std::min(Delta(p), Delta(q));
  const densities::Box b = box.value_or(Shares().On(p.domain.given));
  const double delta_on_box = Naming(
      "--box", [&] { return std::min(Delta(RestrictGiven(p, b)), Delta(RestrictGiven(q, b))); });

  PairReport report;
  const auto add = [&](const char* statement, const std::string& unmet,
                       const std::function<Bound()>& bound) {
    report.results.push_back(
        unmet.empty() ? Judge(statement, bound())
                      : Result{.statement = statement, .evidence = "does not apply: " + unmet});
    report.results.back().details.update({{"delta", delta}, {"eta", eta}});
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
  report.results.front().figure = {Sides(report.results)};

  report.heading = fmt::format(
      "Masses {:.6g} and {:.6g}; delta {:.4g}, and {:.4g} on B; eta {:.4g}; alpha {}.\n", Mass(p),
      Mass(q), delta, delta_on_box, eta, alpha);
  if (delta > 0 && KernelBound(p, q).Empty()) {
    report.heading +=
        "At this delta and eta, Lemma 4.1 is empty: it holds, but says nothing. A smaller range of "
        "the given, or a uniform part in both densities, raises delta.\n";
  }
  return report;
}

}  // namespace condop::verification
