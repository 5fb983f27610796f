// Answers for many rows at once, beside those for one row at a time.
#include <atomic>
#include <cmath>

#include "estimator/interpolation.h"
#include "estimator/operator/log_pool.h"
#include "estimator/table_model.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using operators::Univariate;
using table::RawColumn;
using testing::Near;

TEST_CASE("The logarithmic pool of two normals adds their precisions") {
  const auto normal = [](double mean, double deviation, int nodes) {
    std::vector<double> x;
    std::vector<double> p;
    for (int k = -nodes; k <= nodes; ++k) {
      x.push_back(mean + deviation * 8 * k / nodes);
      p.push_back(std::exp(-32.0 * k * k / nodes / nodes));
    }
    return Univariate(x, p);
  };
  // The precision is 0.75 / 4 + 0.25, and the mean 0.25 over that.
  const Univariate pool = LogPool(normal(0, 2, 500), normal(1, 1, 170), 0.25);
  CHECK(pool.Mean() == Near(0.25 / 0.4375, 1e-3));
  CHECK(pool.Quantile(0.841345) - pool.Quantile(0.5) == Near(1 / std::sqrt(0.4375), 1e-3));
}

TEST_CASE("Interpolation is cheap where a function is smooth, and leaves what hides from it") {
  const auto guide = [](std::span<const double> y) {
    return Anchor{std::sin(3 * y[0]) + y[1] * y[1] + (y[0] == 0.25 ? 1 : 0), 1};
  };
  // The guide shows the lone value, and only the function itself the step.
  const auto truth = [&](std::span<const double> y) {
    return guide(y).centre + (y[0] + y[1] > 1.8 ? 0.1 : 0);
  };
  std::atomic<std::size_t> calls = 0;
  const auto exact = [&](std::span<const Point> nodes) {
    calls += nodes.size();
    Curves curves{{{{}, 1e-4}}, [](auto estimates, std::span<double> values) {
                    values[0] = estimates[0].value;
                    return true;
                  }};
    for (const Point& node : nodes) curves.curves[0].values.push_back(truth(node));
    return curves;
  };
  Random random{1};
  Queries queries{2, {NAN, 0}};
  for (int i = 1; i < 100'000; ++i)
    queries.values.append_range(Point{i % 1000 == 0 ? 0.25 : random.Uniform(), random.Uniform()});
  std::vector<double> values(queries.size(), NAN);
  const std::vector<std::size_t> left =
      Interpolate({{false, false}, 1, exact, guide}, queries, values);
  CHECK((left.size() >= 100 && left.size() + calls < 10'000));
  for (const std::size_t row : left) values[row] = truth(queries.Row(row));
  double most = 0;
  for (std::size_t row = 1; row < queries.size(); ++row) {
    REQUIRE(!std::isnan(values[row]));
    most = std::max(most, std::abs(values[row] - truth(queries.Row(row))));
  }
  CHECK(most < 1e-4);
}

TEST_CASE("Many rows get the quantiles and means of single rows, to 0.1% of the 90% interval") {
  Random random{2};
  const auto gamma = [&] { return -std::log(random.Uniform() * random.Uniform()); };
  const std::vector<std::function<double(double)>> worlds = {
      [&](double y) { return std::sin(y) + (1 + std::abs(y)) * random.Normal(); },
      // Its median lies in a valley.
      [&](double y) { return y + 2 * random.Sign() + 0.4 * random.Normal(); },
      // Its Box-Cox transform has an infinite slope at 0.
      [&](double y) { return std::exp(y / 2) * gamma(); },
      [&](double y) { return std::floor(std::exp(y / 2) * gamma()); },
      [&](double y) { return std::round(1000 + 200 * y + 50 * random.Normal()); },
      [&](double y) { return random.Normal() > y ? 0 : 5 + gamma(); }};
  const std::vector<double> levels = {0.05, 0.5, 0.95};
  for (std::size_t w = 0; w < worlds.size(); ++w) {
    CAPTURE(w);
    std::vector<double> x;
    std::vector<double> y;
    for (int i = 0; i < 2000; ++i) x.push_back(worlds[w](y.emplace_back(random.Normal())));
    const TableModel model =
        TableModel::Fit({{RawColumn("x", x), RawColumn("y", y)}}, {"x", {"y"}});
    Queries queries;
    for (std::size_t i = 0; i < 2 * kFewestInterpolated; ++i)
      queries.values.push_back(1.2 * random.Normal());
    const std::vector<double> quantiles = model.Quantiles(queries, levels);
    const std::vector<double> means = model.Means(queries);
    int wrong = 0;
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const Answer answer = model.At(queries[i]);
      const double allowed = 1e-3 * (answer.Quantile(0.95) - answer.Quantile(0.05));
      // The interval may be one point mass, with the mean outside it.
      const double own = allowed > 0 ? allowed : 2e-3 * answer.Mean();
      wrong += std::abs(means[i] - answer.Mean()) <= own ? 0 : 1;
      for (std::size_t k = 0; k < 3; ++k)
        wrong += std::abs(quantiles[3 * i + k] - answer.Quantile(levels[k])) <= allowed ? 0 : 1;
    }
    CHECK(wrong == 0);
  }
}

}  // namespace
}  // namespace condop::estimator
