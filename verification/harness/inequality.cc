#include "verification/harness/inequality.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "verification/harness/criteria.h"

namespace condop::verification {
namespace {

using operators::Bound;
using Style = plot::Series::Style;

struct Trial {
  Case input;
  Bound bound;
};

// Over 1 means false, as NaN does. An identity's gap is measured against its rounding allowance.
double Score(const Bound& bound, bool identity) {
  const double score = identity ? bound.lhs / std::max(bound.rounding, 1e-300) : bound.Ratio();
  return std::isnan(score) ? INFINITY : score;
}

// Keeps the worst of the inputs that it has tried.
class Checker {
 public:
  Checker(Evaluate evaluate, bool identity) : evaluate_(std::move(evaluate)), identity_(identity) {}

  Bound Try(const Case& input) {
    const Bound bound = evaluate_(input);
    if (!worst_ || Score(bound, identity_) > score()) worst_ = Trial{input, bound};
    return bound;
  }

  // Hill climbing: keeps each random change that raises the score.
  void Climb(int steps, Random& random) {
    for (int step = 0; step < steps; ++step) Try(Mutate(worst_->input, random));
  }

  [[nodiscard]] double score() const { return Score(worst_->bound, identity_); }
  [[nodiscard]] bool violated() const { return score() > 1; }
  [[nodiscard]] const Trial& worst() const { return *worst_; }

 private:
  Evaluate evaluate_;
  bool identity_;
  std::optional<Trial> worst_;
};

plot::Panel Scatter(const Inequality& inequality, std::span<const Bound> sweep,
                    const Bound& closest) {
  plot::Series dots{Style::kDots, {}, plot::Palette(0, 0.25), 0.9, "random pairs"};
  double lower = 1e300;
  double upper = 0;
  const auto add = [&](const Bound& bound, plot::Series& series) {
    if (bound.lhs <= bound.rounding || !std::isfinite(bound.rhs) || bound.rhs <= 0) return;
    series.points.push_back({bound.rhs, bound.lhs});
    lower = std::min({lower, bound.lhs / 3, bound.rhs / 3});
    upper = std::max({upper, bound.lhs * 3, bound.rhs * 3});
  };
  for (const Bound& bound : sweep) add(bound, dots);
  plot::Series mark{
      Style::kDots, {}, plot::Palette(3), 3, fmt::format("closest, {:.4f}", closest.Ratio())};
  add(closest, mark);
  return {inequality.statement,
          {"right side", lower, upper, true},
          {"left side", lower, upper, true},
          {},
          {dots, {Style::kLine, {{lower, lower}, {upper, upper}}, {}, 0.8, "equality"}, mark}};
}

}  // namespace

Evaluate WithRightSide(Evaluate evaluate, std::function<double(const Case&)> rhs) {
  return [evaluate = std::move(evaluate), rhs = std::move(rhs)](const Case& input) {
    Bound bound = evaluate(input);
    bound.rhs = rhs(input);
    return bound;
  };
}

std::vector<Case> Sweep(int count, std::uint64_t seed) {
  std::vector<Case> cases;
  Random random{seed};
  for (int i = 0; i < count; ++i) cases.push_back(RandomCase(i, 10, random));
  return cases;
}

Result Check(const Inequality& inequality, std::span<const Case> sweep, const Effort& effort,
             std::uint64_t seed) {
  const Checker fresh(inequality.evaluate, inequality.identity());
  Checker swept = fresh;
  std::vector<Bound> bounds;
  for (const Case& input : sweep) bounds.push_back(swept.Try(input));

  // Searches start from the sweep's worst, from each family, and from tiny random pairs.
  std::vector<Case> starts = inequality.families;
  starts.push_back(swept.worst().input);
  Random random{seed, 1};
  for (int i = 0; i < effort.restarts; ++i) starts.push_back(RandomCase(3 * i, 3, random));
  Checker all = swept;
  Checker blind = fresh;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const bool family = i < inequality.families.size();
    Checker search = fresh;
    starts[i].origin = "search from " + starts[i].origin;
    search.Try(starts[i]);
    search.Climb(family ? effort.search_steps / 2 : effort.search_steps, random);
    all.Try(search.worst().input);
    if (!family) blind.Try(search.worst().input);
  }

  std::vector<ControlResult> controls;
  for (const Control& control : inequality.controls) {
    std::vector<Bound> trials;
    for (const Case& input : control.cases) {
      all.Try(input);
      trials.push_back(control.evaluate(input));
    }
    controls.push_back(JudgeControl(control.description, trials));
  }

  const auto& [closest, bound] = all.worst();
  Result result{.statement = inequality.statement,
                .claim = inequality.claim,
                .holds = !all.violated(),
                .controls = std::move(controls)};
  result.details = {{"pairs", sweep.size()}, {"lhs", bound.lhs}, {"rhs", bound.rhs}};
  if (inequality.identity()) {
    result.evidence = fmt::format("an identity: the worst gap is {:.1g}, where {:.1g} is rounding",
                                  bound.lhs, bound.rounding);
  } else {
    result.worst_ratio = all.score();
    result.tight = Tight(all.score(), *inequality.supremum);
    result.evidence = closest.Describe();
    result.details.update({{"sweep_ratio", swept.score()}, {"blind_search_ratio", blind.score()}});
    result.figure = {Scatter(inequality, bounds, bound)};
  }
  result.details["closest"] = closest.ToJson();
  return result;
}

}  // namespace condop::verification
