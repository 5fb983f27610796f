#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/random.h"
#include "estimator/sampling/local_weights.h"
#include "estimator/sampling/repeats.h"
#include "estimator/sampling/units.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using testing::Near;

// A row is its target, and then its givens.
using Draw = std::function<Point(Random&)>;

Samples Table(int rows, const Draw& draw, const std::function<int(Random&)>& copies = {}) {
  Random random{1};
  Samples samples;
  for (int i = 0; i < rows; ++i) {
    const Point row = draw(random);
    samples.given.resize(row.size() - 1);
    for (int k = copies ? copies(random) : 1; k > 0; --k) {
      samples.target.push_back(row[0]);
      for (std::size_t a = 1; a < row.size(); ++a) samples.given[a - 1].push_back(row[a]);
    }
  }
  return samples;
}

std::vector<bool> FirstIs(bool category, const Samples& samples) {
  std::vector<bool> categories(samples.given.size());
  categories[0] = category;
  return categories;
}

double Round(double value, double step) { return step * std::round(value / step); }

double Mean(const Samples& samples) {
  double sum = 0;
  double total = 0;
  for (std::int64_t i = 0; i < samples.size(); ++i) {
    sum += samples.Weight(i) * samples.target[i];
    total += samples.Weight(i);
  }
  return sum / total;
}

Draw Linear(double noise, double step) {
  return [=](Random& r) {
    const double y = r.Normal();
    return Point{Round(y + noise * r.Normal(), step), Round(y, step)};
  };
}

TEST_CASE("Copies are merged into about the rows that were drawn") {
  const std::vector<std::pair<Draw, bool>> kinds = {
      {Linear(1, 1e-12), false},
      {Linear(1, 0.01), false},
      {[](Random& r) { return Point{r.Normal(), 1.0 * r.Integer(0, 2)}; }, true},
      {[](Random& r) { return Point{1.0 * r.Integer(0, 5), r.Normal()}; }, false},
      {[](Random& r) { return Point{r.Chance(0.3) ? 1.0 : 0, r.Normal()}; }, false},
      {[](Random& r) { return Point{std::max(0.0, r.Normal()), 1.0 * r.Integer(0, 2)}; }, true},
      {[](Random& r) { return Point{r.Normal(), 1.0 * r.Integer(0, 2), r.Normal(), NAN}; }, true}};
  const auto chain = [](Random& r) { return 1 + static_cast<int>(-6 * std::log(r.Uniform())); };
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    for (const bool tenfold : {true, false}) {
      CAPTURE(k);
      const Samples table =
          Canonical(Table(400, kinds[k].first, [&](Random& r) { return tenfold ? 10 : chain(r); }));
      const Samples merged = MergeRepeats(table, FirstIs(kinds[k].second, table));
      CHECK(merged.size() == Near(400, 30));
      CHECK(Mean(merged) == Near(Mean(table), 1e-12));
    }
  }
}

TEST_CASE("Ordinary ties stay") {
  const auto product = [](Random& r) {
    const double k = r.Integer(0, 499);
    return Point{r.Chance(0.004) ? 1.0 : 0, k, std::sqrt(k), std::floor(k / 50)};
  };
  const auto heaped = [](Random& r) {
    return Point{Round(100 * std::exp(r.Normal()), r.Chance(0.5) ? 5 : 0.01),
                 1.0 * r.Integer(0, 4)};
  };
  const auto apart = [](Random& r) {
    const double k = r.Integer(0, 19);
    return Point{std::round(100 * k + 2 * r.Normal()), k};
  };
  const auto lookup = [](Random& r) {
    const double k = r.Integer(1, 200);
    return Point{std::sin(k), k};
  };
  const auto grid = [](Random& r) {
    const Point y = {1.0 * r.Integer(1, 12), 1.0 * r.Integer(1, 12)};
    return Point{std::sqrt(y[0]) * std::log(1 + y[1]), y[0], y[1]};
  };
  const auto joint = [](Random& r) {
    return r.Chance(0.4) ? Point(2) : Point{r.Normal(), r.Normal()};
  };
  const std::vector<std::pair<Draw, bool>> kinds = {{Linear(1, 1), false},
                                                    {Linear(1, 0.1), false},
                                                    {Linear(1, 0.01), false},
                                                    {Linear(0.01, 0.01), false},
                                                    {Linear(0.003, 0.01), false},
                                                    {product, true},
                                                    {heaped, true},
                                                    {apart, true},
                                                    {lookup, true},
                                                    {lookup, false},
                                                    {grid, false},
                                                    {joint, false}};
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    for (const int rows : {300, 3000, 30'000}) {
      CAPTURE(k);
      const Samples table = Canonical(Table(rows, kinds[k].first));
      CHECK(MergeRepeats(table, FirstIs(kinds[k].second, table)).size() == rows);
    }
  }
}

TEST_CASE("Weights lose their dependence on the givens, and keep that on the target") {
  Samples samples = Table(6000, [](Random& r) {
    return Point{r.Chance(0.5) ? 1.0 : 0, 1.0 * r.Integer(0, 2), r.Uniform()};
  });
  for (const double x : samples.target) samples.weight.push_back(1 + 2 * x);
  const Samples plain = Canonical(samples);
  CHECK((LocallyWeighted(plain, {true, false}).weight == plain.weight));

  for (std::int64_t i = 0; i < samples.size(); ++i)
    samples.weight[i] *= std::pow(30, samples.given[0][i]) * std::exp(5 * samples.given[1][i]);
  const Samples local = LocallyWeighted(Canonical(samples), {true, false});
  CHECK(samples.EffectiveRows() < 1000);
  CHECK(local.EffectiveRows() == Near(6000 * 4.0 / 5, 150));
  CHECK(Mean(local) == Near(0.75, 0.02));
}

HoldOut Chosen(const Samples& table, bool category = false) {
  return FindUnits(Canonical(table), FirstIs(category, table), RowOrder(table)).split;
}

TEST_CASE("Neighbours depend in a series, and not in a table that is merely sorted") {
  for (const int rows : {200, 5000}) {
    const auto walks = [at = Point(3)](Random& r) mutable {
      return at = {at[0] + r.Normal(), at[1] + r.Normal(), at[2] + 1};
    };
    Samples series = Table(rows, walks);
    CHECK(Chosen(series) == HoldOut::kOrdered);
    series.given.pop_back();
    CHECK(Chosen(series) == HoldOut::kOrdered);
    const auto clusters = [i = 0, effect = 0.0](Random& r) mutable {
      if (i++ % 10 == 0) effect = r.Normal();
      return Point{effect + r.Normal(), r.Normal()};
    };
    CHECK(Chosen(Table(rows, clusters)) == HoldOut::kOrdered);

    std::vector<Point> drawn;
    Random random{2};
    for (int i = 0; i < rows; ++i) {
      const Point y = {1.0 * random.Integer(0, 4), random.Normal()};
      drawn.push_back({y[0] + y[1] + 0.2 * random.Normal(), y[0], y[1]});
    }
    for (const auto& [first, second] :
         {std::pair(-1, -1), {0, 0}, {2, 2}, {1, 1}, {1, 2}, {1, 0}}) {
      std::vector<Point> sorted = drawn;
      for (const int c : {second, first}) {
        if (c >= 0)
          std::ranges::stable_sort(sorted, std::greater(), [c](const Point& p) { return p[c]; });
      }
      CHECK(Chosen(Table(rows, [&, i = 0](Random&) mutable { return sorted[i++]; }), true) ==
            HoldOut::kRandom);
    }
  }
}

TEST_CASE("Blocks and groups follow their rows through sorting") {
  const Samples table = Table(100, [i = 0.0](Random& r) mutable { return Point{r.Normal(), i++}; });
  std::vector<double> groups(100);
  for (int i = 0; i < 100; ++i) groups[i] = 10 + i % 7;
  const Samples sorted = Canonical(table);
  const Units blocks = FindUnits(sorted, {false}, RowOrder(table), HoldOut::kOrdered);
  const Units named = FindUnits(sorted, {false}, RowOrder(table, groups));
  for (int i = 0; i < 100; ++i) {
    CHECK(blocks.Of(i) == static_cast<int>(sorted.given[0][i]) / 5);
    CHECK(named.Of(i) == static_cast<int>(sorted.given[0][i]) % 7);
  }
  CHECK_REFUSES(FindUnits(sorted, {false}, RowOrder(table, std::vector(100, 1.0))), "one group");
}

}  // namespace
}  // namespace condop::estimator
