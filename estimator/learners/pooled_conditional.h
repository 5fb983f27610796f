// p(x | y) for any number of givens: the pool of pool.h over up to four members.
//
//   Networks   the geometric mean of the mixtures of network_ensemble.h.
//   Forest     that of forest.h.
//   Operator   the pretrained operator for two givens, conditioning on two learned summaries: the
//              location, stacked from the means of the networks, the forest, additive_model.h
//              and, for fine detail in single givens, surface.h;
//              and the log spread of the networks' answer. See summary_lattice.h.
//   Direct     with one or two givens, direct_conditional.h on the givens themselves.
//
// The operator is fitted to out-of-fold summaries, and all weights to out-of-fold answers.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "estimator/learners/additive_model.h"
#include "estimator/learners/forest.h"
#include "estimator/learners/input_encoder.h"
#include "estimator/learners/mixture_network.h"
#include "estimator/learners/summary_lattice.h"
#include "estimator/operator/direct_conditional.h"

namespace condop::estimator {

// Is given a point's place among several, and its answer.
using AnswerVisitor = std::function<void(std::size_t, operators::Univariate)>;

class PooledConditional {
 public:
  struct State {
    TargetFacts facts;
    TargetGrid grid;
    InputEncoder encoder;  // Of the givens that the networks and the forest use.
    std::vector<MixtureNetwork> networks;
    Forest forest;  // It may have no trees, and is then no member.
    InputEncoder additive_encoder;
    AdditiveModel additive;
    std::optional<Surface> detail;
    std::vector<float> location_weights;  // Of the networks, `additive`, the forest and `detail`.
    DirectConditional summaries;
    std::optional<DirectConditional> direct;
    std::vector<float> pool_weights;  // Of the networks, the operator, the forest and `direct`.
    std::vector<float> calibration;   // A factor for each cell, so that point masses add up.
    std::vector<double> importance;   // For each given, as in selection.h.
    TailBalance balance;
    bool tabulated = false;  // Whether `summaries` is read from a lattice. Not before format 5.
  };

  // Refuses a state whose parts do not agree.
  explicit PooledConditional(State state);

  // A given may be NaN, for missing.
  [[nodiscard]] operators::Univariate At(const Point& given) const;

  // The same answers, far sooner for a hundred rows at once.
  void ForEach(std::span<const Point> given, const AnswerVisitor& visit) const;

  // Likewise, before the tails are balanced.
  [[nodiscard]] std::pair<operators::Univariate, Anchor> Unbalanced(const Point& given) const;

  // False for a level of a category that no row had.
  [[nodiscard]] bool Knows(int given, double value) const {
    return state_.additive_encoder.Knows(given, value);
  }

  // The last step of a fit, which needs the answers so far.
  void SetBalance(const TailBalance& balance) { state_.balance = balance; }

  [[nodiscard]] const State& state() const { return state_; }

 private:
  // What the networks and the forest say of some rows.
  struct Learned {
    std::vector<Matrix> outputs;
    Matrix histograms;
  };

  [[nodiscard]] Learned Learn(std::span<const Point> given) const;
  [[nodiscard]] std::pair<operators::Univariate, Anchor> Pool(const Point& given,
                                                              const Learned& learned,
                                                              Eigen::Index row) const;

  State state_;
  Eigen::ArrayXf widths_;
  Eigen::ArrayXf centres_;
  KernelSmoother smoother_;
  std::shared_ptr<const SummaryLattice> lattice_;
};

// The operator's two givens. `means` are in the order of the location's weights.
[[nodiscard]] Point Summaries(const std::vector<float>& weights, const Eigen::ArrayXf& means,
                              float log_spread);

// A row for each member's masses.
[[nodiscard]] Matrix Members(const std::vector<Eigen::ArrayXf>& masses);

// On the scale of x, from the summaries.
[[nodiscard]] Anchor AnchorOf(const TargetGrid& grid, const Point& summaries);

}  // namespace condop::estimator
