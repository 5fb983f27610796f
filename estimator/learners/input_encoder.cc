#include "estimator/learners/input_encoder.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "base/error.h"
#include "base/parallel.h"
#include "densities/sample_statistics.h"
#include "estimator/columns/categories.h"
#include "estimator/location/level_effects.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXf;
using Eigen::Index;
using Category = InputEncoder::Category;
using Number = InputEncoder::Number;

constexpr Index kMostIndicators = 24;
constexpr Index kAllIndicators = 1500;  // Many categories share these.
constexpr Index kEffects = 3;
constexpr int kEffectFolds = 6;
constexpr Index kSummaryRows = 20'000;
constexpr float kReach = 8;

double LevelOf(double value) {
  return std::isnan(value) ? std::numeric_limits<double>::max() : value;
}

Index RowOf(const Category& category, double value) {
  const auto found = std::ranges::lower_bound(category.levels, LevelOf(value));
  const bool known = found != category.levels.end() && *found == LevelOf(value);
  return (known ? found : category.levels.end()) - category.levels.begin();
}

double Bent(const Number& number, double value) {
  return std::isnan(value) ? 0 : 2 * std::asinh((value - number.median) / number.scale / 2);
}

float Standard(const Number& number, double value) {
  return std::clamp((static_cast<float>(Bent(number, value)) - number.mean) / number.deviation,
                    -kReach, kReach);
}

// Empty for a constant.
std::optional<Number> FitNumber(const std::vector<double>& column, int given) {
  std::vector<double> sorted;
  const std::size_t stride = column.size() / kSummaryRows + 1;
  bool flag = false;
  for (std::size_t i = 0; i < column.size(); ++i) {
    flag = flag || std::isnan(column[i]);
    if (i % stride == 0 && !std::isnan(column[i])) sorted.push_back(column[i]);
  }
  if (sorted.empty()) return std::nullopt;
  std::ranges::sort(sorted);
  Number number{.given = given, .median = densities::SortedQuantile(sorted, 0.5), .flag = flag};
  const auto values = ArrayXd::Map(sorted.data(), std::ssize(sorted));
  const double outer = std::max(0.005, std::min(0.25, 1.5 / static_cast<double>(sorted.size())));
  ArrayXd inner = values.max(densities::SortedQuantile(sorted, outer))
                      .min(densities::SortedQuantile(sorted, 1 - outer));
  if ((inner == number.median).all()) inner = values;
  if ((inner == number.median).all()) return flag ? std::optional(number) : std::nullopt;
  number.scale = 1.25 * (inner - number.median).abs().mean();
  const ArrayXd bent = inner.unaryExpr([&](double value) { return Bent(number, value); });
  number.mean = static_cast<float>(bent.mean());
  number.deviation = static_cast<float>(std::sqrt((bent - bent.mean()).square().mean()));
  return number;
}

// With its indicators, centred, and room for any effects. `rows` gets each row's level.
Category FitCategory(const std::vector<double>& column, int given, Index most,
                     std::vector<Index>& rows) {
  Category category{given, column};
  std::ranges::transform(column, category.levels.begin(), LevelOf);
  std::ranges::sort(category.levels);
  category.levels.erase(std::unique(category.levels.begin(), category.levels.end()),
                        category.levels.end());
  category.levels.shrink_to_fit();
  const Index levels = std::ssize(category.levels);
  Require(levels <= kMaxLevels + 1, "a category may have at most {} levels", kMaxLevels);
  ArrayXf counts = ArrayXf::Zero(levels);
  for (const double value : column) ++counts[rows.emplace_back(RowOf(category, value))];
  std::vector<Index> common(levels);
  std::ranges::iota(common, 0);
  std::ranges::stable_sort(common, std::greater(), [&](Index level) { return counts[level]; });
  const bool many = levels > most;
  const float fewest = many ? std::max(30.0F, counts.sum() / 50) : 2;
  std::erase_if(common, [&](Index level) { return counts[level] < fewest; });
  common.resize(
      std::min<Index>(std::ssize(common), levels <= 2 ? levels - 1 : most - (many ? kEffects : 0)));

  category.features = Matrix::Zero(levels + 1, std::ssize(common) + (many ? kEffects : 0));
  for (Index k = 0; k < std::ssize(common); ++k) {
    category.features.col(k).head(levels).array() -= counts[common[k]] / counts.sum();
    category.features(common[k], k) += 1;
  }
  if (many) {
    const float usual = (counts * counts.log()).sum() / counts.sum();
    category.features.rightCols(1).topRows(levels) = (counts.log() - usual).matrix() / 2;
  }
  return category;
}

// Shrunken effects on the location and on the log spread: for each level, and for each row from the
// other folds. Both come from those folds alone, or together they would betray the row's own
// target.
struct Effects {
  Effects(const std::vector<Index>& level, const ArrayXd& values, const ArrayXd& weights,
          const std::vector<std::int64_t>& places, bool spreads)
      : of_rows(Eigen::ArrayX2d::Zero(values.size(), 2)) {
    const ArrayXd codes = Eigen::ArrayX<Index>::Map(level.data(), values.size()).cast<double>();
    const LevelSmoother smoother(codes, codes);
    of_levels = Eigen::ArrayX2d::Zero(smoother.levels(), 2);
    // The last round leaves nothing out.
    ParallelFor(kEffectFolds + 1, [&](Index fold) {
      const auto held = [&](Index i) { return places[i] % kEffectFolds == fold; };
      const ArrayXd w =
          ArrayXd::NullaryExpr(values.size(), [&](Index i) { return held(i) ? 0 : weights[i]; });
      const auto fit = [&](const ArrayXd& z, int column) {
        LevelEffects effects;
        const ArrayXd centred = z - (w * z).sum() / (w.sum() + 1e-300);
        const ArrayXd fitted = smoother.Fit({centred, w, w.sum()}, effects).fitted;
        for (Index i = 0; i < z.size(); ++i) {
          if (held(i)) of_rows(i, column) = fitted[i];
        }
        for (Index j = 0; fold == kEffectFolds && j < std::ssize(effects.levels); ++j)
          of_levels(j, column) = effects.levels[j].effect;
        return ArrayXd((centred - fitted).abs());
      };
      const ArrayXd sizes = fit(values, 0);
      if (spreads) fit((sizes + 0.1 * sizes.mean() + 1e-9).log(), 1);
    });
  }

  Eigen::ArrayX2d of_levels;
  Eigen::ArrayX2d of_rows;
};

// What a ridge regression on the features so far leaves of the target.
ArrayXd LinearResiduals(const Matrix& features, const ArrayXf& target) {
  Matrix gram;
  Matrix moments;
  MultiplyTransposed(features, features, gram);
  MultiplyTransposed(features, Matrix::Map(target.data(), target.size(), 1), moments);
  Eigen::MatrixXd system = gram.cast<double>();
  system.diagonal().array() +=
      static_cast<double>(features.cols()) + 1e-4 * static_cast<double>(features.rows());
  const Eigen::VectorXf coefficients = system.ldlt().solve(moments.cast<double>()).cast<float>();
  return (target - (features * coefficients).array()).cast<double>();
}

// Each category is fitted to what the linear part and the other categories leave (backfitting).
void AddEffects(const Samples& samples, const ArrayXf& target,
                const std::vector<std::vector<Index>>& levels, Index most, EncodedRows& rows) {
  std::vector<Category>& categories = rows.encoder.categories;
  const auto many = [&](const Category& category) { return std::ssize(category.levels) > most; };
  if (std::ranges::none_of(categories, many)) return;
  const std::vector<int> owners = rows.encoder.Owners();
  const std::vector<std::int64_t> places = Shuffled(samples.size(), 1);
  ArrayXd weights =
      ArrayXd::NullaryExpr(samples.size(), [&](Index i) { return samples.Weight(i); });
  weights *= samples.EffectiveRows() / weights.sum();
  ArrayXd residuals = LinearResiduals(rows.features, target);
  std::vector<ArrayXd> fitted(categories.size());
  for (const bool last : {false, true}) {
    for (std::size_t c = 0; c < categories.size(); ++c) {
      if (!many(categories[c])) continue;
      Matrix& table = categories[c].features;
      const Index count = table.rows() - 1;
      if (last) residuals += fitted[c];
      const Effects effects(levels[c], residuals, weights, places, /*spreads=*/last);
      residuals -= fitted[c] = effects.of_rows.col(0);
      if (!last) continue;
      const Index end =
          owners.rend() - std::ranges::find(owners.rbegin(), owners.rend(), categories[c].given);
      for (Index k = 0; k < 2; ++k) {
        // Weak effects stay small, and strong ones are standardised.
        const double scale = 1 / std::sqrt(0.02 + effects.of_rows.col(k).square().mean());
        table.col(table.cols() - kEffects + k).head(count) =
            (scale * effects.of_levels.col(k)).cast<float>().matrix();
        rows.features.col(end - kEffects + k) =
            (scale * effects.of_rows.col(k)).cast<float>().matrix();
      }
    }
  }
}

void EncodeInto(const InputEncoder& encoder, const auto& value_of, float* out) {
  for (const Number& number : encoder.numbers) *out++ = Standard(number, value_of(number.given));
  for (const Number& number : encoder.numbers) {
    if (number.flag) *out++ = std::isnan(value_of(number.given)) ? 1 : 0;
  }
  for (const Category& category : encoder.categories)
    out = std::copy_n(category.features.data() +
                          RowOf(category, value_of(category.given)) * category.features.cols(),
                      category.features.cols(), out);
}

}  // namespace

std::vector<int> InputEncoder::Owners() const {
  std::vector<int> owners;
  for (const Number& number : numbers) owners.push_back(number.given);
  for (const Number& number : numbers) {
    if (number.flag) owners.push_back(number.given);
  }
  for (const Category& category : categories)
    owners.insert(owners.end(), category.features.cols(), category.given);
  return owners;
}

bool InputEncoder::Knows(int given, double value) const {
  const auto category = std::ranges::find(categories, given, &Category::given);
  return category == categories.end() || RowOf(*category, value) < std::ssize(category->levels);
}

Matrix InputEncoder::Encode(std::span<const double> point) const {
  Matrix row(1, std::ssize(Owners()));
  EncodeInto(*this, [&](int given) { return point[given]; }, row.data());
  return row;
}

void InputEncoder::Check(std::size_t givens) const {
  const auto known = [&](int given) {
    return given >= 0 && static_cast<std::size_t>(given) < givens;
  };
  Require(std::ranges::all_of(numbers, known, &Number::given) &&
              std::ranges::all_of(categories,
                                  [&](const Category& c) {
                                    return known(c.given) &&
                                           c.features.rows() == std::ssize(c.levels) + 1;
                                  }),
          "the features do not match the givens");
}

EncodedRows EncodeRows(const Samples& samples, const std::vector<bool>& category,
                       const std::vector<bool>& used, const ArrayXf& target) {
  EncodedRows rows;
  std::vector<std::vector<Index>> levels;
  const Index most = std::clamp<Index>(kAllIndicators / (1 + std::ranges::count(category, true)),
                                       kEffects, kMostIndicators);
  for (int a = 0; a < std::ssize(samples.given); ++a) {
    if (!used[a]) continue;
    if (category[a]) {
      rows.encoder.categories.push_back(
          FitCategory(samples.given[a], a, most, levels.emplace_back()));
    } else if (const std::optional<Number> number = FitNumber(samples.given[a], a)) {
      rows.encoder.numbers.push_back(*number);
    }
  }
  const Index width = std::ssize(rows.encoder.Owners());
  rows.features.resize(samples.size(), width);
  ParallelRanges(samples.size(), 4096, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i)
      EncodeInto(
          rows.encoder, [&](int given) { return samples.given[given][i]; },
          rows.features.data() + i * width);
  });
  AddEffects(samples, target, levels, most, rows);
  return rows;
}

}  // namespace condop::estimator
