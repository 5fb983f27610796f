#include "estimator/location/surface.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/interrupt.h"
#include "estimator/columns/categories.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

// A level has a spline of its own if it has this many rows, and a hundredth of all.
constexpr Index kFewestForSpline = 20;
// A number's values are levels as well if they have this many rows on average.
constexpr Index kFewestForLevel = 4;

// A missing cell is a level of its own.
double LevelOf(double value) {
  return std::isnan(value) ? std::numeric_limits<double>::max() : value;
}

// A wild row does not sway it.
double Spread(const std::vector<double>& column) {
  std::vector<double> sorted = column;
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::ranges::sort(sorted);
  if (sorted.empty()) return 0;
  const ArrayXd inner = ArrayXd::Map(sorted.data(), std::ssize(sorted))
                            .max(sorted[sorted.size() / 100])
                            .min(sorted[sorted.size() - 1 - sorted.size() / 100]);
  return (inner - inner.mean()).matrix().stableNorm();
}

}  // namespace

double Surface::Spline::Argument(double first, double second) const {
  return level && LevelOf(second) != *level ? NAN : tilt == 0 ? first : first + tilt * second;
}

EffectPrior::Posterior Surface::At(std::span<const double> given) const {
  EffectPrior::Posterior sum{constant};
  for (const Spline& s : splines) sum.mean += s.curve.At(s.Argument(given[s.a], given[s.b]));
  for (const auto& [a, b, own] : effects) {
    const auto [mean, variance] = own.At(LevelOf(given[a]), LevelOf(given[b]));
    sum = {sum.mean + mean, sum.variance + variance};
  }
  return sum;
}

void Surface::Check(std::size_t givens) const {
  const auto known = [&](const auto& term) {
    return std::min(term.a, term.b) >= 0 && std::cmp_less(std::max(term.a, term.b), givens);
  };
  Require(std::ranges::all_of(splines, known) && std::ranges::all_of(effects, known),
          "a term does not match the givens");
}

SurfaceDesign::SurfaceDesign(const Samples& samples, const std::vector<bool>& category)
    : rows_(samples.size()), effective_rows_(samples.EffectiveRows()) {
  const auto column = [&](int a) { return ArrayXd::Map(samples.given[a].data(), rows_); };
  const auto add_spline = [&](const Surface::Spline& term) {
    CheckInterrupt();
    const ArrayXd y = column(term.a).binaryExpr(
        column(term.b), [&](double first, double second) { return term.Argument(first, second); });
    std::vector<Index>& rows = spline_rows_.emplace_back();
    for (Index i = 0; i < rows_; ++i) {
      if (!std::isnan(y[i])) rows.push_back(i);
    }
    splines_.emplace_back(y(rows));
    blank_.splines.push_back(term);
  };
  const auto add_effects = [&](int a, int b, Index most) {
    LevelSmoother smoother(column(a).unaryExpr(&LevelOf), column(b).unaryExpr(&LevelOf));
    if (smoother.levels() < 2 || smoother.levels() > most) return;
    effects_.push_back(std::move(smoother));
    blank_.effects.push_back({a, b});
  };
  const Index repeating = std::min<Index>(kMaxLevels, rows_ / kFewestForLevel);
  for (int a = 0; a < std::ssize(category); ++a) {
    if (!category[a]) add_spline({a, a});
    add_effects(a, a, category[a] ? rows_ : repeating);
  }
  if (category.size() != 2) return;

  if (category[0] && category[1]) {
    add_effects(0, 1, 10L * kMaxLevels);
  } else if (category[0] || category[1]) {
    const int b = category[0] ? 0 : 1;
    std::map<double, Index> counts;
    for (const double value : samples.given[b]) ++counts[LevelOf(value)];
    for (const auto& [level, count] : counts) {
      if (count >= std::max(kFewestForSpline, rows_ / 100) && count < rows_)
        add_spline({1 - b, b, 0, level});
    }
  } else if (const double tilt = Spread(samples.given[0]) / Spread(samples.given[1]);
             std::isnormal(tilt)) {
    add_spline({0, 1, tilt});
    add_spline({0, 1, -tilt});
  }
}

SurfaceFit::SurfaceFit(const SurfaceDesign& design)
    : design_(&design),
      surface_(design.blank_),
      whole_{ArrayXd::Zero(design.rows_), ArrayXd::Zero(design.rows_),
             ArrayXd::Zero(design.rows_)} {
  for (const auto& rows : design.spline_rows_)
    fitted_.emplace_back(ArrayXd::Zero(std::ssize(rows)));
  fitted_.resize(fitted_.size() + design.effects_.size(), whole_.fitted);
}

void SurfaceFit::Update(const ArrayXd& values, const ArrayXd& weights) {
  const ArrayXd w = weights / weights.mean();
  ArrayXd residuals = values - whole_.fitted;
  whole_.own.setZero();
  whole_.variance.setZero();
  // A term of all the rows is fitted about its own mean, which goes to the constant.
  const auto recentre = [&](ArrayXd& partial) {
    const double mean = (w * partial).mean();
    surface_.constant += mean;
    partial -= mean;
  };
  recentre(residuals);

  const auto update_splines = [&](bool within_levels) {
    for (std::size_t t = 0; t < surface_.splines.size(); ++t) {
      if (surface_.splines[t].level.has_value() != within_levels) continue;
      CheckInterrupt();
      const std::vector<Index>& rows = design_->spline_rows_[t];
      residuals(rows) += fitted_[t];
      if (!within_levels) recentre(residuals);
      const double share = static_cast<double>(rows.size()) / static_cast<double>(w.size());
      TermFit fit = design_->splines_[t].Fit(
          {residuals(rows), w(rows), share * design_->effective_rows_}, surface_.splines[t].curve);
      residuals(rows) -= fitted_[t] = std::move(fit.fitted);
      whole_.own(rows) += fit.own;
    }
  };
  // What several terms could explain goes to the first, so the simpler ones come first.
  update_splines(/*within_levels=*/false);
  for (std::size_t t = 0; t < surface_.effects.size(); ++t) {
    CheckInterrupt();
    ArrayXd& fitted = fitted_[surface_.splines.size() + t];
    // The constant stays where the other terms put it, at the usual level and not at the mean one.
    residuals += fitted;
    TermFit fit = design_->effects_[t].Fit({residuals, w, design_->effective_rows_},
                                           surface_.effects[t].effects);
    residuals -= fitted = std::move(fit.fitted);
    whole_.own += fit.own;
    whole_.variance += fit.variance;
  }
  update_splines(/*within_levels=*/true);
  recentre(residuals);
  whole_.fitted = values - residuals;
  whole_.own += residuals * w / static_cast<double>(w.size());
}

}  // namespace condop::estimator
