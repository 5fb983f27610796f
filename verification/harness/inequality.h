// How an inequality is tried: a seeded sweep, a search for the highest ratio, and controls.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "operators/bounds.h"
#include "verification/harness/cases.h"
#include "verification/harness/report.h"

namespace condop::verification {

using Evaluate = std::function<operators::Bound(const Case&)>;

// A false variant: the statement without one of its hypotheses or terms.
struct Control {
  std::string description;
  Evaluate evaluate;
  std::vector<Case> cases;  // Where it must fail, while the statement itself holds.
};

// The left side of `evaluate`, with another right side.
[[nodiscard]] Evaluate WithRightSide(Evaluate evaluate, std::function<double(const Case&)> rhs);

// The left side is the gap between two equal things and the right side 0, so no ratio applies.
inline constexpr std::nullopt_t kIdentity = std::nullopt;

struct Inequality {
  std::string statement;
  std::string claim;
  Evaluate evaluate;
  std::vector<Case> families;
  std::vector<Control> controls;
  // Of the ratio over all inputs, which the search must reach; or kIdentity.
  std::optional<double> supremum = 1;

  [[nodiscard]] bool identity() const { return !supremum; }
};

struct Effort {
  int sweep = 30000;
  int restarts = 16;
  int search_steps = 4000;
};

inline constexpr Effort kQuickEffort{.sweep = 270, .restarts = 1, .search_steps = 200};

[[nodiscard]] std::vector<Case> Sweep(int count, std::uint64_t seed);

[[nodiscard]] Result Check(const Inequality& inequality, std::span<const Case> sweep,
                           const Effort& effort, std::uint64_t seed);

}  // namespace condop::verification
