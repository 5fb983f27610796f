#include <cmath>
#include <map>

#include "io/file.h"
#include "io/json.h"
#include "tools/testing/shell.h"
#include "tools/testing/testing.h"
#include "verification/harness/claim.h"

namespace condop::verification {
namespace {

using testing::Near;

TEST_CASE("The quick run holds, fires every control, and has the known constants") {
  const testing::Outcome outcome = testing::Shell(
      R"("$ROOT"/verification/graph_measures --quick --json --seed 3 --plot figures)");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.out, outcome.err);
  std::map<std::string, io::Json> checks;
  for (const io::Json& check : io::ParseJson(outcome.out)) {
    CHECK_MESSAGE((check["holds"] == true && check["control_fired"] == true), check["statement"]);
    checks[check["statement"]] = check;
  }
  for (const char* name : {"Empirical graphs", "Lemma 13", "Lemma 14", "Lemma 15"})
    CHECK(checks.at(name)["worst_ratio"] > 0.9999);
  CHECK(checks.at("Lemmas 17 and 18, limit")["controls"][0]["value"].get<double>() ==
        Near(0.2245, 0.005));
  CHECK(checks.at("Proposition 2")["errors"].back()[1].get<double>() / std::sqrt(1e-3) ==
        Near(0.325, 0.01));
  CHECK(io::ReadFile(testing::ScratchPath("figures/lemma_13.png")).starts_with("\x89PNG"));
}

TEST_CASE("A false claim fails, and so does a claim whose control is true") {
  const Draw sometimes = [](Random& random) { return operators::Bound{random.Uniform(), 0.9}; };
  const Draw never = [](Random&) { return operators::Bound{0, 0}; };
  CHECK(!Check(Claim{"a", "", sometimes}, 100, 0).Passed());
  CHECK(!Check(Claim{"b", "", never, {}, {{"true", never}}}, 100, 0).Passed());
  CHECK(Check(Claim{"c", "", never, {}, {{"false", sometimes}}}, 1000, 0).Passed());
  CHECK(!Check(Claim{"d", "", [](Random&) { return operators::Bound{NAN, 0}; }}, 10, 0).Passed());
}

TEST_CASE("A broken control does not fire, and a loose bound is not tight") {
  const auto always = [](double lhs, double rhs) -> Draw {
    return [=](Random&) { return operators::Bound{lhs, rhs}; };
  };
  for (const Draw& broken : {always(NAN, 0), always(1, NAN), always(INFINITY, 1)})
    CHECK(Check(Claim{"", "", always(0, 0), {}, {{"", broken}}}, 10, 0).ControlFired() == false);
  CHECK(Check(Claim{"", "", always(0, 1), always(1, 1)}, 10, 0).Passed());
  CHECK(!Check(Claim{"", "", always(0, 1), always(1, 1.02)}, 10, 0).Passed());
}

}  // namespace
}  // namespace condop::verification
