#include "verification/harness/claim.h"

#include <fmt/format.h>

#include <algorithm>

#include "verification/harness/criteria.h"

namespace condop::verification {

using operators::Bound;

Result Check(const Claim& claim, int draws, std::uint64_t seed) {
  const auto sweep = [&](const Draw& draw, int count) {
    Random random{seed};
    std::vector<Bound> bounds;
    for (int i = 0; i < count; ++i) bounds.push_back(draw(random));
    return bounds;
  };
  const auto worst = [](const std::vector<Bound>& bounds) {
    return std::ranges::max(bounds, {}, [](const Bound& b) { return std::pair(b.Ratio(), b.lhs); });
  };
  const int few = std::max(1, draws / 10);
  const std::vector<Bound> bounds = sweep(claim.draw, draws);
  const Bound swept = worst(bounds);
  Result result{.statement = claim.statement,
                .claim = claim.claim,
                .holds = std::ranges::all_of(bounds, &Bound::Holds)};
  result.details["draws"] = draws;
  result.evidence = fmt::format("an identity, to {:.1e}", swept.lhs);

  if (claim.tight) {
    const Bound tight = worst(sweep(claim.tight, few));
    result.holds = *result.holds && tight.Holds();
    result.worst_ratio = std::max(swept.Ratio(), tight.Ratio());
    result.details["sweep_ratio"] = swept.Ratio();
    result.evidence = fmt::format("random draws reach {:.4f}", swept.Ratio());
    result.tight = Tight(tight.Ratio());

    double top = 0;
    plot::Series dots{plot::Series::Style::kDots, {}, plot::Palette(0, 0.5), 1.2, "random draws"};
    for (const Bound& bound : bounds) {
      dots.points.push_back({bound.rhs, bound.lhs});
      top = std::max({top, bound.lhs, bound.rhs});
    }
    result.figure = {
        {claim.statement,
         {"right side", 0, top},
         {"left side", 0, top},
         {},
         {dots, {plot::Series::Style::kDashed, {{0, 0}, {top, top}}, {}, 1, "equality"}}}};
  }
  for (const auto& [description, draw] : claim.controls)
    result.controls.push_back(JudgeControl(description, sweep(draw, few)));
  return result;
}

}  // namespace condop::verification
