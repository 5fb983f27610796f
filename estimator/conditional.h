// Any fitted p(target | givens), and any way to fit one. Bands and diagnostics know no more than
// this, so they refit all that a method learns from its rows.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "estimator/samples.h"
#include "operators/univariate.h"

namespace condop::estimator {

// How the target was read.
struct TargetFacts {
  std::vector<double> point_masses;
  bool discrete = false;         // There is nothing but point masses.
  double resolution = 0;         // Each other value stands for an interval this wide.
  std::int64_t remote_rows = 0;  // Too far out to place: they count only as lying in a tail.
  bool whole = false;            // Every whole number has a probability, and there is no density.

  [[nodiscard]] std::string_view Type() const {
    return discrete || whole ? "discrete" : point_masses.empty() ? "continuous" : "mixed";
  }
};

// Immutable, and safe to share between threads.
class Conditional {
 public:
  virtual ~Conditional() = default;

  [[nodiscard]] virtual operators::Univariate At(const Point& given) const = 0;
  // False if the answer hardly depends on that given.
  [[nodiscard]] virtual bool Uses(int /*axis*/) const { return true; }
  // The answer if that given were not known. Empty if the method cannot say.
  [[nodiscard]] virtual std::optional<operators::Univariate> Without(const Point& /*given*/,
                                                                     int /*axis*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual const TargetFacts& target_facts() const = 0;
};

// It is given canonical samples, and may be called from several threads.
using Fitter = std::function<std::unique_ptr<const Conditional>(Samples)>;

}  // namespace condop::estimator
