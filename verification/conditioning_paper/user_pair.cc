#include "verification/conditioning_paper/user_pair.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "operators/pair_bounds.h"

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
  const auto [eta, delta, delta_on_box, bounds] = operators::BoundPair(p, q, alpha, box);
  PairReport report;
  for (const auto& [statement, bound, unmet] : bounds) {
    report.results.push_back(
        bound ? Judge(statement, *bound)
              : Result{.statement = statement, .evidence = "does not apply: " + unmet});
    report.results.back().details.update({{"delta", delta}, {"eta", eta}});
  }
  report.results.front().figure = {Sides(report.results)};

  report.heading = fmt::format(
      "Masses {:.6g} and {:.6g}; delta {:.4g}, and {:.4g} on B; eta {:.4g}; alpha {}.\n", Mass(p),
      Mass(q), delta, delta_on_box, eta, alpha);
  if (delta > 0 && operators::KernelBound(p, q).Empty()) {
    report.heading +=
        "At this delta and eta, Lemma 4.1 is empty: it holds, but says nothing. A smaller range of "
        "the given, or a uniform part in both densities, raises delta.\n";
  }
  return report;
}

}  // namespace condop::verification
