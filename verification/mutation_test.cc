// Makes each bound's function wrong on purpose, and requires that its check fails.
#include <algorithm>
#include <cmath>
#include <set>

#include "densities/norms.h"
#include "tools/testing/testing.h"
#include "verification/conditioning_paper/statements.h"

namespace condop::verification {
namespace {

using densities::Field;
using operators::Bound;

// Controls are left out, since one that falls silent would not show that the fault was seen.
bool Accepts(const std::string& statement, const BoundFunctions& functions) {
  static const std::vector<Case> sweep = Sweep(kQuickEffort.sweep, 0);
  const std::vector<Inequality> all = Inequalities(functions);
  const auto found = std::ranges::find(all, statement, &Inequality::statement);
  REQUIRE(found != all.end());
  const Result result = Check(*found, sweep, kQuickEffort, 0);
  return *result.holds && result.tight.value_or(true);
}

// Calls visit(statement, member) for each function that returns a Bound.
void ForEachBound(const auto& visit) {
  visit("Lemma 4.1", &BoundFunctions::kernel);
  visit("Lemma 4.1, sharper", &BoundFunctions::sharp_kernel);
  visit("Corollary 4.2", &BoundFunctions::ball);
  visit("Lemma 4.3", &BoundFunctions::l1);
  visit("Lemma 4.3, sharper", &BoundFunctions::sharp_l1);
  visit("Theorem 4.4", &BoundFunctions::in_context);
  visit("Corollary 4.5", &BoundFunctions::holder);
  visit("Corollary 4.5, sharper", &BoundFunctions::sharp_holder);
  visit("Remark E.2", &BoundFunctions::given_holder);
  visit("Lemma B.1", &BoundFunctions::marginal);
  visit("Theorem 4.6, floor", &BoundFunctions::floor);
  visit("Theorem 4.6", &BoundFunctions::extension);
  visit("Lemma C.1, range", &BoundFunctions::clip_range);
  visit("Lemma C.1", &BoundFunctions::clip_lipschitz);
  visit("Theorem 3.11, extension", &BoundFunctions::floored);
}

using Fault = std::function<void(Bound& bound, const Field& p)>;

void CheckRejected(const Fault& fault) {
  ForEachBound([&](const std::string& statement, auto member) {
    BoundFunctions mutant;
    mutant.*member = [&, right = mutant.*member](const Field& p, const auto&... more) {
      Bound bound = right(p, more...);
      fault(bound, p);
      return bound;
    };
    CHECK_MESSAGE(!Accepts(statement, mutant), statement);
  });
}

TEST_CASE("The true functions are accepted, and no inequality lacks its mutants") {
  std::set<std::string> mutated;
  ForEachBound([&](const char* statement, auto) { mutated.insert(statement); });
  for (const Inequality& inequality : Inequalities()) {
    CAPTURE(inequality.statement);
    CHECK(Accepts(inequality.statement, {}));
    CHECK(mutated.contains(inequality.statement) != inequality.identity());
  }
}

TEST_CASE("A right side that is 2% too small") {
  CheckRejected([](Bound& bound, const Field&) { bound.rhs *= 0.98; });
}

TEST_CASE("A right side that is 2% too large") {
  CheckRejected([](Bound& bound, const Field&) { bound.rhs *= 1.02; });
}

TEST_CASE("A left side that is never measured, or is NaN") {
  CheckRejected([](Bound& bound, const Field&) { bound.lhs = 0; });
  CheckRejected([](Bound& bound, const Field&) { bound.lhs = NAN; });
}

// On a density, delta scales as 1 / |E|, so the second fault also stands for a wrong power of it.
TEST_CASE("A wrong power of either volume") {
  for (const double power : {-1, 1}) {
    CAPTURE(power);
    for (const auto grid : {&densities::Domain::target, &densities::Domain::given}) {
      CheckRejected([=](Bound& bound, const Field& p) {
        bound.rhs *= std::pow((p.domain.*grid).Volume(), power);
      });
    }
  }
}

TEST_CASE("A wrong Hoelder exponent, or a norm without its seminorm") {
  const auto check = [](const std::string& statement, auto member) {
    CAPTURE(statement);
    BoundFunctions mutant;
    for (const double power : {0.5, 2.0}) {
      CAPTURE(power);
      mutant.*member = [=](const Field& p, const Field& q, double alpha) {
        return operators::HolderBound(p, q, power * alpha,
                                      std::max(HolderNorm(p, alpha), HolderNorm(q, alpha)));
      };
      CHECK_FALSE(Accepts(statement, mutant));
    }
    mutant.*member = [](const Field& p, const Field& q, double alpha) {
      return operators::HolderBound(p, q, alpha, std::max(SupNorm(p), SupNorm(q)));
    };
    CHECK_FALSE(Accepts(statement, mutant));
  };
  check("Corollary 4.5", &BoundFunctions::holder);
  check("Corollary 4.5, sharper", &BoundFunctions::sharp_holder);
  check("Remark E.2", &BoundFunctions::given_holder);
}

TEST_CASE("A radius or a residual that is 2% off") {
  for (const double factor : {0.98, 1.02}) {
    CAPTURE(factor);
    BoundFunctions mutant;
    mutant.extension_radius = [=](const Field& p) {
      return factor * operators::ExtensionRadius(p);
    };
    mutant.clip_residual = [=](const Field& f, double level) {
      return factor * operators::ClipResidual(f, level);
    };
    CHECK_FALSE(Accepts("Theorem 4.6, floor", mutant));
    CHECK_FALSE(Accepts("Lemma C.1, residual", mutant));
  }
}

}  // namespace
}  // namespace condop::verification
