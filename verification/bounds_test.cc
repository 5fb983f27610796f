#include <cmath>
#include <map>

#include "io/arrays/npy.h"
#include "io/file.h"
#include "tools/testing/shell.h"
#include "tools/testing/testing.h"
#include "verification/conditioning_paper/families.h"
#include "verification/harness/inequality.h"
#include "verification/harness/limit.h"

namespace condop::verification {
namespace {

using doctest::Contains;
using doctest::String;
using testing::Near;
using testing::ScratchPath;

testing::Outcome Bounds(const std::string& words) {
  return testing::Shell("\"$ROOT\"/verification/bounds " + words);
}

std::map<std::string, io::Json> ByStatement(const testing::Outcome& outcome) {
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  std::map<std::string, io::Json> checks;
  for (const io::Json& check : io::ParseJson(outcome.out)) checks[check["statement"]] = check;
  return checks;
}

TEST_CASE("The quick run holds, fires every control, and is tight") {
  auto checks = ByStatement(Bounds("--quick --json --plot figures"));
  for (const auto& entry : checks) {
    CAPTURE(entry.first);
    CHECK(entry.second["holds"] == true);
    CHECK(entry.second["control_fired"] == true);
  }
  for (const char* name : {"Lemma 4.1", "Corollary 4.2", "Lemma 4.3"})
    CHECK(checks.at(name)["worst_ratio"] >= 0.98);
  CHECK(checks.at("Corollary 4.5")["tight"] == true);
  CHECK(checks.at("Theorem 3.11")["errors"].back()[1] < 1e-3);
  CHECK(checks.at("Theorem 4.7")["worst_ratio"].is_null());
  CHECK(checks.at("Proposition D.3")["controls"][0]["value"].get<double>() == Near(0.75, 1e-9));
  CHECK(checks.at("Example E.3")["errors"][0][1].get<double>() == Near(0.05, 1e-15));
  CHECK(io::ReadFile(ScratchPath("figures/lemma_4_1.png")).starts_with("\x89PNG"));
  CHECK(io::ReadFile(ScratchPath("figures/theorem_4_7.png")).starts_with("\x89PNG"));
  CHECK(ByStatement(Bounds("--quick --json --seed 1")).at("Lemma 4.1")["sweep_ratio"] !=
        checks.at("Lemma 4.1")["sweep_ratio"]);
}

TEST_CASE("The families have the ratios of their closed forms") {
  const Case spike = SpikePair(1e-6);
  CHECK(operators::KernelBound(spike.p, spike.q).Ratio() == Near(63.0 / 64, 1e-5));
  const Case narrow = NarrowSpikePair(1e-6);
  CHECK(operators::KernelBound(narrow.p, narrow.q).Ratio() == Near(0.999, 1e-5));
  const Case disjoint = DisjointPair(0.01);
  CHECK(operators::L1Bound(disjoint.p, disjoint.q, Shares().On(disjoint.p.domain.given)).Ratio() ==
        Near(0.995 / 1.005, 1e-9));
  const Case holder = HolderPair(1e-6);
  CHECK(operators::HolderBound(holder.p, holder.q, 1).Ratio() == Near(63.0 / 96, 1e-4));
  for (const Case& c : {spike, narrow, disjoint, holder})
    CHECK((InXPlus(c.p, 1e-12) && InXPlus(c.q, 1e-12)));
}

Evaluate Scaled(double factor) {
  return [factor](const Case& c) {
    operators::Bound bound = operators::KernelBound(c.p, c.q);
    bound.rhs *= factor;
    return bound;
  };
}

TEST_CASE("The search alone exposes a false constant, and a loose one fails too") {
  const std::vector<Case> sweep = Sweep(9, 0);
  CHECK(Check({"too strong", "", Scaled(0.8)}, sweep, {}, 0).holds == false);
  const Result loose = Check({"loose", "", Scaled(2)}, sweep, kQuickEffort, 0);
  CHECK((loose.holds == true && !loose.Passed()));
}

TEST_CASE("An inequality's control fires only on a finite violation") {
  const auto passes = [](double factor) {
    const Case narrow = NarrowSpikePair(1e-3);
    const Inequality inequality{"", "", Scaled(1), {narrow}, {{"", Scaled(factor), {narrow}}}};
    return Check(inequality, Sweep(1, 0), {.restarts = 0, .search_steps = 0}, 0).Passed();
  };
  CHECK(passes(0.5));
  CHECK_FALSE(passes(1));
  CHECK_FALSE(passes(NAN));
}

TEST_CASE("A limit needs its rate, and its control an error that stays") {
  const Sequence root{"", [](double t) { return std::sqrt(t); }};
  CHECK(Check(Limit{.rate = 1, .sequence = root}).holds == false);
  const auto passes = [&](double (*error)(double)) {
    return Check(Limit{.rate = 0.5, .sequence = root, .controls = {{"", error}}}).Passed();
  };
  CHECK(passes([](double t) { return 0.1 + t; }));
  CHECK(passes([](double t) { return 1 / t; }));
  CHECK_FALSE(passes([](double t) { return std::sqrt(t); }));
  CHECK_FALSE(passes([](double t) { return std::pow(t, 0.05); }));
  CHECK_FALSE(passes([](double t) { return -1 / std::log(t); }));
  CHECK_FALSE(passes([](double t) { return 1e-16 + std::pow(t, 4); }));
  CHECK_FALSE(passes([](double t) { return t > 0.05 ? NAN : 1.0; }));
  CHECK_FALSE(passes([](double) -> double { return INFINITY; }));
}

TEST_CASE("A user's pair is checked, and an empty bound is called so") {
  const auto write = [](const char* name, const std::vector<double>& values) {
    io::WriteFile(ScratchPath(name), io::NpyHeader({{2, 2}}) + std::string(io::NpyData(values)));
  };
  const std::string pair = "--p a.npy --q b.npy --target-range 0,1 --given-range -0.5,0.5 ";
  write("a.npy", {1, 1, 1, 1});
  write("b.npy", {1.1, 1, 0.9, 1});
  auto checks = ByStatement(Bounds(pair + "--json --plot pair"));
  CHECK(checks.at("Lemma 4.1")["worst_ratio"].get<double>() == Near(0.5, 1e-9));
  CHECK(checks.at("Lemma 4.1")["empty"] == false);
  CHECK(checks.at("Lemma 4.1")["control_fired"].is_null());

  write("b.npy", {1e-30, 2, 0, 2});
  CHECK(String(Bounds(pair).out) == Contains("Lemma 4.1 is empty"));
  write("b.npy", {0, 2, 0, 2});
  checks = ByStatement(Bounds(pair + "--json --box 0,0.5"));
  CHECK(checks.at("Lemma 4.1")["holds"].is_null());
  CHECK(checks.at("Lemma 4.3")["holds"] == true);

  write("b.npy", {-1, 2, 0, 2});
  CHECK(Bounds(pair).status == 2);
  CHECK(String(Bounds("--p a.npy --q a.npy").err) == Contains("-range"));
}

}  // namespace
}  // namespace condop::verification
