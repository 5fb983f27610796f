// Chooses how to fit a table, and answers queries that lack some givens.
//
// One or two complete givens go to the pretrained operator directly, which takes milliseconds. If
// the rows then show structure that it missed, it is pooled with the learners. Any other table goes
// to those at once. A given that a query lacks is integrated out by multiple imputation, unless
// the fit saw enough rows that lack it too.
#pragma once

#include <optional>

#include "estimator/columns/copula.h"
#include "estimator/conditional.h"
#include "estimator/learners/pooled_conditional.h"
#include "estimator/method/exposure.h"
#include "estimator/operator/direct_conditional.h"
#include "estimator/options.h"

namespace condop::estimator {

struct FittedMethod final : Conditional {
  std::int32_t givens = 0;
  // Exactly one is set. If there is nothing to learn, `direct` has one constant given.
  std::optional<DirectConditional> direct;
  std::optional<PooledConditional> pooled;
  std::optional<Copula> copula;  // With several givens, or with the learners.
  // With an exposure, they are of the rate's log mean in its place. `direct` is of that alone.
  std::optional<Rate> rate;
  std::vector<double> exposures;            // The median, if there is a rate.
  std::optional<operators::Domain> domain;  // Formats 1 and 2 have none.

  [[nodiscard]] operators::Univariate At(const Point& given) const override;
  // The same answers, in any order. The learners are far quicker on a hundred rows at once.
  void ForEach(std::span<const Point> given, const AnswerVisitor& visit) const;
  [[nodiscard]] std::optional<operators::Univariate> Without(const Point& given,
                                                             int axis) const override;
  [[nodiscard]] bool Uses(int axis) const override;
  [[nodiscard]] const TargetFacts& target_facts() const override;

  void Validate() const;
};

// Whether these canonical samples go to the learners at once.
[[nodiscard]] bool NeedsLearners(const Samples& samples, const Options& options);

[[nodiscard]] FittedMethod FitMethod(Samples samples, const Options& options);

}  // namespace condop::estimator
