#include "estimator/joint_model.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "estimator/joint_check.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using table::RawColumn;
using testing::Near;

// y is normal, a is uniform on [0, 1], and b is y + 3 a plus normal noise.
table::Frame Chain(int rows, double noise, std::uint64_t seed) {
  Random random{seed};
  std::vector<double> y, a, b;
  for (int i = 0; i < rows; ++i) {
    y.push_back(random.Normal());
    a.push_back(random.Uniform());
    b.push_back(y.back() + 3 * a.back() + noise * random.Normal());
  }
  return {{RawColumn("y", y), RawColumn("a", a), RawColumn("b", b)}};
}

const JointModel& Fitted() {
  static const JointModel model = JointModel::Fit(Chain(2000, 0.5, 1), {{{"a", {0, 1}}, {"b"}}});
  return model;
}

TEST_CASE("Draws, the log density and the bounds agree with each other and with the truth") {
  constexpr int kDraws = 4000;
  Random random{2};
  const Queries draws{2, Fitted().Sample({1, {0.5}}, kDraws, random)};
  const std::vector<double> logs = Fitted().LogLikelihoods({1, std::vector(kDraws, 0.5)}, draws);
  double divergence = 0;
  double total = 0;
  for (int i = 0; i < kDraws; ++i) {
    const double a = draws.Row(i)[0];
    REQUIRE((a >= 0 && a <= 1));
    const double truth = -2 * std::pow(draws.Row(i)[1] - 0.5 - 3 * a, 2) -
                         std::log(0.5 * std::sqrt(2 * std::numbers::pi));
    divergence += (logs[i] - truth) / kDraws;
    // Its mean is 1 only if the draws have the density that is claimed.
    total += std::exp(truth - logs[i]) / kDraws;
  }
  CHECK(divergence == Near(0, 0.03));
  CHECK(total == Near(1, 0.015));
  CHECK(Fitted().LogLikelihoods({1, {0.5}}, {2, {1.01, 3}})[0] == -HUGE_VAL);
  CHECK(Fitted().Marginal(1).At({0.5}).Mean() == Near(2, 0.1));
}

TEST_CASE("A saved fit gives the same draws, and a row without givens gets none") {
  const std::string bytes = Fitted().Encode();
  const JointModel loaded = JointModel::Parse(bytes);
  Random first{3};
  Random second{3};
  const std::vector<double> draws = loaded.Sample({1, {NAN, 1}}, 5, first);
  CHECK(std::ranges::all_of(std::span(draws).first(10), [](double x) { return std::isnan(x); }));
  CHECK(std::ranges::equal(std::span(draws).last(10), Fitted().Sample({1, {1}}, 5, second)));
  CHECK(loaded.Marginal(1).At({1}).Mean() == Fitted().Marginal(1).At({1}).Mean());
  CHECK_REFUSES(TableModel::Parse(bytes), "several targets");
  CHECK_REFUSES(CheckJoint(loaded), "saved fit");
}

// This file is never regenerated.
TEST_CASE("A fit of format 4 keeps its answers") {
  const JointModel model = JointModel::Load("estimator/testdata/posterior_4.condop");
  CHECK(model.LogLikelihoods({1, {1}}, {2, {2.5, 26}})[0] == Near(0.56083, 1e-4));
  CHECK(model.Marginal(1).At({1}).Mean() == Near(27.19674, 1e-4));
}

TEST_CASE("The joint regions catch a wrong dependence that no target shows alone") {
  table::Notes notes;
  const JointDiagnostics right = CheckJoint(Fitted(), Chain(1000, 0.5, 4), "", notes);
  CHECK(right.Passed());
  CHECK(right.log_score.mean == Near(std::log(0.5 * std::sqrt(2 * std::numbers::pi)) + 0.5, 0.08));
  table::Frame broken = Chain(1000, 0.5, 4);
  broken.columns[1] = Chain(1000, 0.5, 5).columns[1];
  const JointDiagnostics wrong = CheckJoint(Fitted(), broken, "", notes);
  CHECK(std::ranges::all_of(wrong.marginals, &Diagnostics::Passed));
  CHECK(Verdict(Fitted(), wrong) == "Failed: the rows contradict the joint regions.");
}

TEST_CASE("Counts and amounts keep their types, and rows that lack a target are left out") {
  Random random{6};
  std::vector<double> y, claims, amount;
  for (int i = 0; i < 600; ++i) {
    y.push_back(random.Uniform());
    claims.push_back(random.Chance(y.back()) ? random.Integer(1, 2) : 0);
    amount.push_back(i == 0 ? NAN : claims.back() * 100 * random.Gamma(3));
  }
  const JointModel model = JointModel::Fit(
      {{RawColumn("y", y), RawColumn("claims", claims), RawColumn("amount", amount)}},
      {{{"claims"}, {"amount"}}});
  CHECK(model.first().facts().rows_left_out == 1);
  const Queries draws{2, model.Sample({1, {0.5}}, 1000, random)};
  int agree = 0;
  for (std::size_t i = 0; i < draws.size(); ++i) {
    REQUIRE(draws[i][0] == std::round(draws[i][0]));
    agree += (draws[i][0] == 0) == (draws[i][1] == 0) ? 1 : 0;
  }
  CHECK(agree > 980);
  CHECK_REFUSES(JointModel::Fit(Chain(50, 1, 1), {std::vector<JointOptions::Target>(21)}), "to 20");
}

}  // namespace
}  // namespace condop::estimator
