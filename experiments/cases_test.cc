#include <algorithm>
#include <atomic>
#include <numeric>
#include <set>
#include <thread>

#include "densities/marginals.h"
#include "densities/norms.h"
#include "experiments/conditioning_paper/holder_ball.h"
#include "experiments/harness/ahead.h"
#include "experiments/harness/batches.h"
#include "experiments/harness/results.h"
#include "tools/testing/testing.h"

namespace condop::experiments {
namespace {

using testing::Near;

TEST_CASE("An epoch takes every case once, in an order of its own") {
  std::vector<std::vector<std::int64_t>> epochs(2);
  Epochs order(26, 8, 5);
  for (int step = 0; step < 8; ++step)
    std::ranges::copy(order.Cases(step), std::back_inserter(epochs[step / 4]));
  CHECK(epochs[0] != epochs[1]);
  std::vector<std::int64_t> all(26);
  std::ranges::iota(all, 0);
  for (const auto& epoch : epochs) CHECK(std::ranges::is_permutation(epoch, all));
  CHECK(Epochs(26, 8, 5).Cases(6) == order.Cases(6));
  CHECK(Epochs(0, 2, 5).Cases(3) == std::vector<std::int64_t>{6, 7});
}

TEST_CASE("No seed puts a training case in the test set") {
  std::set<double> firsts;
  for (const Split split : {Split::kTraining, Split::kValidation, Split::kTest}) {
    for (int i = 0; i < 100; ++i) firsts.insert(CaseRandom(split, i / 10, i % 10).Uniform());
  }
  CHECK(firsts.size() == 300);
}

TEST_CASE("Short cases are padded with zeros") {
  const Source source = [](std::int64_t n) {
    return Example{{{n, 1}, std::vector<float>(n, 7)}, {{1}, {1}}};
  };
  const Example batch = Stack(source, std::vector<std::int64_t>{1, 3});
  CHECK(batch.input == io::FloatArray{{2, 3, 1}, {7, 0, 0, 7, 7, 7}});
  CHECK(batch.vector.values.empty());
}

TEST_CASE("Batches made ahead are the right ones, and come from another thread") {
  const std::thread::id own = std::this_thread::get_id();
  for (const bool enabled : {false, true}) {
    Ahead<std::pair<std::int64_t, bool>> batches(
        [&](std::int64_t step) { return std::pair(step, std::this_thread::get_id() != own); }, 500,
        enabled);
    for (std::int64_t step = 4; step < 500; ++step)
      CHECK(batches.Take(step) == std::pair(step, enabled));
    CHECK(batches.Take(2) == std::pair(std::int64_t{2}, enabled));
  }
}

TEST_CASE("Batches are made before they are asked for, a few at a time, and fail at their step") {
  std::atomic<int> made = 0;
  Ahead<std::int64_t> batches(
      [&](std::int64_t step) {
        ++made;
        if (step == 2) throw std::invalid_argument("no such case");
        return step;
      },
      1'000'000, /*enabled=*/true);
  CHECK(batches.Take(0) == 0);
  const int most = ThreadCount() + 3;
  for (int i = 0; i < 1000 && made < most; ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  CHECK(made == most);
  CHECK(batches.Take(1) == 1);
  CHECK_REFUSES(batches.Take(2), "no such case");
}

TEST_CASE("Members of the Hoelder ball lie in it, and a share of 1 reaches its boundary") {
  Random random{3};
  for (int i = 0; i < 50; ++i) {
    const HolderBall ball{.alpha = random.Uniform(0.2, 1),
                          .radius = random.Uniform(2, 20),
                          .delta = random.Uniform(0.05, 0.9),
                          .nodes = 12,
                          .frequencies = 6};
    const densities::Field inside = ball.Draw(random);
    CHECK(InXDelta(inside, ball.delta));
    CHECK(HolderNorm(inside, ball.alpha) <= ball.radius);
    const densities::Field edge = ball.Member(ball.Coefficients(random), 1);
    CHECK(std::min({edge.values.minCoeff(), Delta(edge) - ball.delta,
                    ball.radius - HolderNorm(edge, ball.alpha)}) == Near(0, 1e-9));
  }
}

TEST_CASE("Text in a table stays text") {
  CHECK(Markdown({{"T", {{{"a|b", "<i>\n"}, {"x", 0.5}}}}}) ==
        "## T\n\n| a\\|b | x |\n|---|---|\n| \\<i\\>  | 0.500 |\n");
  CHECK(Median({4, 1, 3, 2}) == 2.5);
  CHECK(MedianIndex({9, 1, 5}) == 2);
}

}  // namespace
}  // namespace condop::experiments
