#include "estimator/table_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "estimator/density_map.h"
#include "io/archive.h"
#include "io/file.h"
#include "tools/testing/testing.h"

namespace condop::estimator {
namespace {

using table::Frame;
using table::RawColumn;
using testing::Near;

// x is 0 in a third of the rows, and else 10 plus `slope` y, plus 10 at the level b, plus noise.
Frame Shops(int rows, double slope = 1) {
  Random random{1};
  std::vector<double> x;
  std::vector<double> y;
  std::vector<std::string> kind;
  for (int i = 0; i < rows; ++i) {
    y.push_back(random.Uniform(0, 4));
    kind.emplace_back(i % 2 == 0 ? "a" : "b");
    x.push_back(i % 3 == 0 ? 0 : 10 + slope * y.back() + 10 * (i % 2) + random.Normal());
  }
  return {{RawColumn("x", x), RawColumn("y", y), RawColumn("kind", kind)}};
}

bool SameBits(const operators::Univariate& a, const operators::Univariate& b) {
  return a.nodes() == b.nodes() && a.density() == b.density() && a.Mass(0) == b.Mass(0);
}

TEST_CASE("New rows are matched by name, and a missing cell affects its row alone") {
  const TableModel model = TableModel::Fit(Shops(2000), {"x", {"y", "kind"}});
  const NewRows rows = model.Read({{RawColumn("KIND", std::vector<std::string>{"B", "a", "c", ""}),
                                    RawColumn("y", {3, 1, 1, NAN})}});
  const std::vector<double> means = model.Means(rows.given);
  CHECK(means[0] == Near(23 * 2.0 / 3, 1));
  CHECK(means[1] == Near(11 * 2.0 / 3, 1));
  CHECK(model.StatusAt(rows.given[2]) == Status::kExtrapolated);
  CHECK(model.StatusAt(rows.given[3]) == Status::kMissing);
  CHECK(std::isnan(means[3]));
  CHECK(model.At({3, NAN}).Mean() == Near(18 * 2.0 / 3, 1));
  CHECK_REFUSES(model.At({8}), "each needs one value");
}

TEST_CASE("A saved fit answers bit for bit, and saves to the same bytes") {
  // With views, with residuals, with a refinement, and with two givens.
  for (const auto& [rows, slope, given] : {std::tuple(300, 1.0, std::vector<std::string>{"y"}),
                                           {2000, 100.0, {"y"}},
                                           {9000, 1.0, {"y"}},
                                           {2000, 100.0, {"kind", "y"}}}) {
    const TableModel fresh = TableModel::Fit(Shops(rows, slope), {"x", given});
    const TableModel saved = TableModel::Parse(fresh.Encode());
    CHECK(saved.rows() == nullptr);
    CHECK((saved.Encode() == fresh.Encode()));
    for (const double value : {-1.0, 0.0, 1.0, 2.7}) {
      const Point point(given.size(), value);
      CHECK(SameBits(*saved.At(point).distribution, *fresh.At(point).distribution));
      CHECK(saved.StatusAt(point) == fresh.StatusAt(point));
    }
  }
}

TEST_CASE("A truncated, damaged or later fit is refused") {
  const std::string bytes = TableModel::Fit(Shops(100), {"x", {"y"}}).Encode();
  for (std::size_t at = 1; at < bytes.size(); at += 1 + at / 50) {
    CHECK_REFUSES(TableModel::Parse(bytes.substr(0, at)), "truncated");
    std::string damaged = bytes;
    damaged[at] ^= 1;
    CHECK_REFUSES(TableModel::Parse(damaged), "damaged");
  }
  io::Envelope envelope = io::Unseal(kFitMagic, bytes);
  envelope.version = kFitFormatVersion + 1;
  CHECK_REFUSES(TableModel::Parse(io::Seal(kFitMagic, envelope)), "upgrade condop");
}

// These files are never regenerated. The quantiles are those of release 0.2 on their tables.
TEST_CASE("A fit of format 1 keeps its answers") {
  const TableModel one = TableModel::Load("estimator/testdata/commutes_1.condop");
  CHECK(one.At({8}).Quantile(0.5) == Near(38.16445, 1e-4));
  const TableModel two = TableModel::Load("estimator/testdata/claims_1.condop");
  CHECK(two.schema().given[1].levels[0] == "car");
  CHECK(two.At({30, 0}).Quantile(0.95) == Near(1720.511, 0.01));
}

TEST_CASE("A fit of format 2 keeps its answers") {
  const TableModel model = TableModel::Load("estimator/testdata/homes_2.condop");
  CHECK(model.At(model.facts().typical_points[0]).Quantile(0.5) == Near(343.938, 0.01));
}

TEST_CASE("A fit of format 3 keeps its answers") {
  const TableModel counts = TableModel::Load("estimator/testdata/visits_3.condop");
  CHECK(counts.At({40, 1, 2}).Mean() == Near(2.73572, 1e-4));
  const TableModel amounts = TableModel::Load("estimator/testdata/claims_3.condop");
  CHECK(amounts.At({30, 0}).Quantile(0.95) == Near(1688.55, 0.01));
}

TEST_CASE("A fit of format 5 keeps its answers") {
  const TableModel sums = TableModel::Load("estimator/testdata/sums_5.condop");
  CHECK(sums.density().state().method.pooled->state().tabulated);
  CHECK(sums.At({0.5, -1, 0.2}).Mean() == Near(-0.13716, 1e-4));
  CHECK(sums.At({0.5, -1, 0.2}).Quantile(0.95) == Near(1.60785, 1e-4));
}

TEST_CASE("Rows are counted near a point to within a few, without keeping them") {
  Random random{2};
  Samples samples{.given = {{}, {}}};
  for (int i = 0; i < 20'000; ++i) {
    samples.target.push_back(0);
    samples.given[0].push_back(random.Normal());
    samples.given[1].push_back(samples.given[0].back() + random.Normal());
  }
  const Support support = FitSupport(samples, {false, false});
  CHECK(support.given[0].knots.size() < 400);
  for (const double y : {-3.5, -1.0, 0.0, 2.0}) {
    std::array<double, 2> exact{};
    for (std::int64_t i = 0; i < samples.size(); ++i) {
      if (!support.given[0].Near(samples.given[0][i], y)) continue;
      ++exact[0];
      exact[1] += support.given[1].Near(samples.given[1][i], y) ? 1 : 0;
    }
    CHECK(support.given[0].RowsWithin(y, support.given[0].radius()) ==
          Near(exact[0], 2 + exact[0] / 50));
    CHECK(support.RowsNear({y, y}) == Near(exact[1], 3 + exact[1] / 10));
  }
}

TEST_CASE("A pair of levels that no row has is extrapolated") {
  Samples samples{.given = {{}, {}}};
  for (int i = 0; i < 400; ++i) {
    samples.target.push_back(i);
    for (std::vector<double>& column : samples.given) column.push_back(i % 20);
  }
  const Support support = FitSupport(samples, {true, true});
  CHECK_FALSE(support.Extrapolates({2, 2}));
  CHECK(support.Extrapolates({2, 3}));
  CHECK(support.RowsNear({2, 2}) == 20);
}

TEST_CASE("A table and ten copies of it give one answer, and a note") {
  const Frame once = Shops(300);
  Frame copies = once;
  for (RawColumn& column : copies.columns) {
    const std::vector<double> values = column.values;
    for (int k = 1; k < 10; ++k)
      column.values.insert(column.values.end(), values.begin(), values.end());
  }
  const TableModel model = TableModel::Fit(copies, {"x", {"y"}});
  CHECK(SameBits(*model.At({2}).distribution,
                 *TableModel::Fit(once, {"x", {"y"}}).At({2}).distribution));
  CHECK(doctest::String(model.notes().at(0).text) == doctest::Contains("the 3000 count as 300"));
}

TEST_CASE("A weight that is a function of the given changes no answer") {
  Frame frame = Shops(600);
  const TableModel plain = TableModel::Fit(frame, {"x", {"kind"}});
  std::vector<double> weights;
  for (int i = 0; i < 600; ++i) weights.push_back(i % 2 == 0 ? 200 : 1);
  frame.columns.emplace_back("w", weights);
  CHECK(SameBits(*TableModel::Fit(frame, {"x", {"kind"}, "w"}).At({1}).distribution,
                 *plain.At({1}).distribution));
}

TEST_CASE("Whole numbers have mid-CDF z-scores, a histogram and a map, at any step") {
  for (const double step : {1, 1000}) {
    // 0, 1, 2 and 3 steps are equally likely.
    const Answer answer{
        Status::kOk,
        operators::Univariate({-step / 2, 3.5 * step}, {1, 1}).On({{0, INFINITY}, step})};
    CHECK(answer.ZScore(0) == Near(-1.15035, 1e-5));
    CHECK(answer.ZScore(2 * step) == Near(0.31864, 1e-5));
    CHECK((answer.ZScore(90 * step) > 5 && answer.ZScore(90 * step) < 40));
    CHECK(answer.Height(1.3 * step) * step == Near(0.25, 1e-12));
    const auto map = [&](double upper) {
      return MapConditional({}, {"", -step, upper}, {},
                            [&](double) { return answer.distribution; });
    };
    CHECK(map(4 * step).colour.label == "probability");
    CHECK(map(4 * step).values[DensityMap::kRows / 2] == Near(0.25, 1e-12));
    CHECK(map(719 * step).values[1] * step == Near(0.25, 1e-12));
  }
}

TEST_CASE(
    "A skewed target is mapped on a log axis, with its curves inside the frame and the data") {
  Random random{5};
  std::vector<double> x;
  std::vector<double> y;
  for (int i = 0; i < 400; ++i) x.push_back(std::exp(y.emplace_back(i % 4) + random.Normal()));
  const DensityMap map =
      MapModel(TableModel::Fit({{RawColumn("x", x), RawColumn("y", y)}}, {"x", {"y"}}), 0, {0},
               {0.5, 0.9999});
  CHECK((map.target.logarithmic && !map.given.logarithmic));
  CHECK(plot::MakeTicks(map.given, 8).labels == std::vector<std::string>{"0", "1", "2", "3"});
  const auto first = map.values.begin() + std::int64_t{DensityMap::kRows} * 17;  // At y = 0.
  // A normal density of deviation 1 peaks at 0.399, and a decade is 2.303 long.
  CHECK(*std::max_element(first, first + DensityMap::kRows) == Near(0.399 * 2.303, 0.15));
  for (const auto& [given, quantile] : map.curves[1]) {
    CHECK((given >= 0 && given <= 3 ? !(map.target.Share(quantile) > 1) : std::isnan(quantile)));
  }
}

// It knows the target only at the givens of its own rows.
struct Memoriser final : Conditional {
  Samples rows;
  TargetFacts facts;

  [[nodiscard]] operators::Univariate At(const Point& given) const override {
    const auto seen = std::ranges::find(rows.given[0], given[0]);
    if (seen == rows.given[0].end()) return {{0, 1}, {1, 1}};
    return {{rows.target[seen - rows.given[0].begin()]}, {0}};
  }
  [[nodiscard]] const TargetFacts& target_facts() const override { return facts; }
};

TEST_CASE("A check refits its method, so one that memorises gains nothing") {
  Random random{3};
  Samples samples{.given = {{}}};
  for (int i = 0; i < 1000; ++i) {
    samples.target.push_back(random.Uniform());
    samples.given[0].push_back(i);
  }
  samples = Canonical(samples);
  const Fitter fit = [](Samples rows) {
    auto fitted = std::make_unique<Memoriser>();
    fitted->rows = std::move(rows);
    return fitted;
  };
  CHECK(Diagnose(samples, {false}, fit).ours.log_score == Near(std::log(32), 0.03));
  CHECK(Diagnose(samples, {false}, fit, samples).ours.log_score == Near(0, 0.01));
}

}  // namespace
}  // namespace condop::estimator
