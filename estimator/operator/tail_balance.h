// Makes predicted means add up to observed ones. The log score hardly notices a stray tail, and a
// mean does. With rho = (x - centre(y)) / spread(y), each tail is tilted exponentially,
//
//   p(x | y) exp(theta (rho - c)+),
//
// until its mean excess over c is the rows' own. That is the least change, in Kullback-Leibler
// divergence, that does so. A ridge on theta spares light tails, which hardly move a mean.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "operators/univariate.h"

namespace condop::estimator {

// Any rough centre and spread at a row's givens.
struct Anchor {
  double centre = 0;
  double spread = 1;
};

struct TailBalance {
  struct Tail {
    double start = 0;  // c, for -rho in the lower tail.
    double reach = 0;  // The rows' greatest excess. A tail is raised no further beyond it.
    double theta = 0;
  };

  std::array<Tail, 2> tails;  // The lower, then the upper.

  // Point masses are left as they are.
  [[nodiscard]] operators::Univariate Apply(operators::Univariate p, Anchor anchor) const;
};

struct AnchoredRow {
  double x = 0;
  double weight = 1;
  Anchor anchor;
};

// `answer` gives a row's conditional, and the anchor that a query there would get. It is called
// from several threads, for a systematic sample of at most 256 rows. No row is at a point mass.
[[nodiscard]] TailBalance FitTailBalance(
    std::span<const AnchoredRow> rows,
    const std::function<std::pair<operators::Univariate, Anchor>(std::size_t row)>& answer);

}  // namespace condop::estimator
