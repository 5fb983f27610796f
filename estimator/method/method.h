// Chooses how to fit a table, and answers queries that lack some givens.
//
// One or two complete givens go to the pretrained operator directly, which takes milliseconds. Any
// other table goes through the learners. A given that a query lacks is integrated out by multiple
// imputation, unless the learners saw enough rows that lack it too.
#pragma once

#include <optional>

#include "estimator/columns/copula.h"
#include "estimator/conditional.h"
#include "estimator/learners/pooled_conditional.h"
#include "estimator/operator/mixture_conditional.h"

namespace condop::estimator {

struct FittedMethod final : Conditional {
  std::int32_t givens = 0;
  // Exactly one is set. If there is nothing to learn, `direct` has one constant given.
  std::optional<MixtureConditional> direct;
  std::optional<PooledConditional> pooled;
  std::optional<Copula> copula;   // With several givens, or with the learners.
  std::vector<double> exposures;  // Typical ones, if the last given is an exposure.

  [[nodiscard]] operators::Univariate At(const Point& given) const override;
  [[nodiscard]] std::optional<operators::Univariate> Without(const Point& given,
                                                             int axis) const override;
  [[nodiscard]] bool Uses(int axis) const override;
  [[nodiscard]] const TargetFacts& target_facts() const override;

  void Validate() const;
};

// Whether these canonical samples go through the learners.
[[nodiscard]] bool NeedsLearners(const Samples& samples, const Options& options);

[[nodiscard]] FittedMethod FitMethod(Samples samples, const Options& options);

}  // namespace condop::estimator
