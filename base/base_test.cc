#include <array>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "base/random.h"
#include "tools/testing/testing.h"

namespace condop {
namespace {

TEST_CASE("Nested parallel loops visit each index once") {
  std::vector<int> visits(1000);
  ParallelRanges(1000, 37, [&](std::int64_t begin, std::int64_t end) {
    ParallelFor(end - begin, [&](std::int64_t i) { ++visits[begin + i]; });
  });
  CHECK(visits == std::vector<int>(1000, 1));
}

TEST_CASE("A parallel loop rethrows its first failure") {
  const auto body = [](std::int64_t i) {
    if (i >= 40) throw std::invalid_argument("at " + std::to_string(i) + ".");
  };
  CHECK_REFUSES(ParallelFor(100, body), "at 40.");
}

TEST_CASE("Keys name streams, and their order counts") {
  CHECK(Random{1, 2}.Uniform() == Random{1, 2}.Uniform());
  CHECK(Random{1, 2}.Uniform() != Random{2, 1}.Uniform());
  CHECK(Random{0}.Uniform() != Random{0, 0}.Uniform());
}

TEST_CASE("Pick follows its weights") {
  Random random{3};
  std::array<double, 3> share{};
  for (int i = 0; i < 40000; ++i) share[random.Pick(std::array{1.0, 0.0, 3.0})] += 1.0 / 40000;
  CHECK(share[0] == testing::Near(0.25, 0.01));  // 4.6 standard errors.
  CHECK(share[1] == 0);
}

}  // namespace
}  // namespace condop
