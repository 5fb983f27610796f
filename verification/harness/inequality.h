// How an inequality is tried: a seeded sweep, a search for the highest ratio, and controls.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "operators/bounds.h"
#include "verification/harness/cases.h"
#include "verification/harness/report.h"

namespace condop::verification {

using Evaluate = std::function<operators::Bound(const Case&)>;

struct Control {
  std::string description;
  Evaluate evaluate;
  // Where it should fail; if there are none, at the statement's own closest input.
  std::vector<Case> cases;
};

struct Inequality {
  std::string statement;
  std::string claim;
  Evaluate evaluate;
  std::vector<Case> families;
  // The control that every true inequality gets: the right side times this must fail.
  double too_small = 0;
  std::vector<Control> controls;
  // The left side is the gap between two equal things and the right side 0, so no ratio applies.
  bool identity = false;
};

struct Effort {
  int sweep = 30000;
  int restarts = 16;
  int search_steps = 4000;
};

[[nodiscard]] std::vector<Case> Sweep(int count, std::uint64_t seed);

[[nodiscard]] Result Check(const Inequality& inequality, std::span<const Case> sweep,
                           const Effort& effort, std::uint64_t seed);

}  // namespace condop::verification
