#include "estimator/location/location_scale.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "estimator/features/warp.h"

namespace condop::estimator {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

// More would add little that the operator cannot find in the residuals.
constexpr Index kMostRows = 100'000;
// Of a residual against the mean absolute one. Beyond it a row counts less.
constexpr double kOutlying = 6;
constexpr int kRobustSteps = 3;

double Smallest(ArrayXd values, Index rank) {
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

double Median(const ArrayXd& values) { return Smallest(values, values.size() / 2); }

// Each residual's expected precision under Student's t, with the scale and the degrees of freedom
// of greatest likelihood (Lange, Little and Taylor, 1989). Empty if that law is about normal.
std::optional<ArrayXd> StudentPrecisions(const ArrayXd& squares, const ArrayXd& shares) {
  constexpr std::array kFreedoms = {30.0, 8.0, 4.0, 2.0, 1.0};
  std::optional<ArrayXd> best;
  double greatest = -HUGE_VAL;
  double variance = (shares * squares).sum();
  for (const double nu : kFreedoms) {
    ArrayXd precisions;
    for (int iteration = 0; iteration < 6; ++iteration) {
      precisions = (nu + 1) * variance / (nu * variance + squares);
      variance = (shares * precisions * squares).sum() / (shares * precisions).sum();
    }
    const double likelihood =
        std::log(std::tgamma((nu + 1) / 2) / std::tgamma(nu / 2) / std::sqrt(nu * variance)) -
        (nu + 1) / 2 * (shares * (1 + squares / (nu * variance)).log()).sum();
    if (!(likelihood > greatest)) break;
    greatest = likelihood;
    if (nu != kFreedoms[0]) best = std::move(precisions);
  }
  return best;
}

// Alternates between the two surfaces, each weighted by the other's leave-one-out values.
class Alternation {
 public:
  Alternation(const SurfaceDesign& design, const ArrayXd& x, const ArrayXd& weights,
              double resolution, const BoxCox& transform)
      : transform_(transform),
        weights_(weights / weights.sum()),
        t_(x.unaryExpr(transform)),
        slopes_(x.unaryExpr([&](double value) { return transform.Slope(value); })),
        // Rounding makes a residual uncertain by a quarter of its step, at the mean.
        least_(slopes_ * resolution / 4),
        location_(design),
        log_scale_(design) {
    // Where the noise is slight, several terms take many cycles to share the signal out.
    const Surface& surface = location_.surface();
    const int cycles = surface.splines.size() + surface.effects.size() > 1 ? 20 : 1;
    double error = (weights_ * t_.square()).sum();
    for (int cycle = 0; cycle < cycles; ++cycle) {
      location_.Update(t_, weights_);
      const double left = (weights_ * (t_ - location_.rows().fitted).square()).sum();
      if (left > 0.8 * std::exchange(error, left)) break;
    }
    // Logarithms need no starting value, however many decades the scale spans.
    const ArrayXd sizes = Sizes();
    log_scale_.Update((sizes + 0.05 * Median(sizes)).log() + 0.3, weights_);
  }

  void Improve() {
    const ArrayXd scales = log_scale_.LeftOut().exp();
    const ArrayXd ratios = Sizes() / scales;
    location_.Update(t_, weights_ / scales.square() /
                             (1 + (ratios / (kOutlying * 1.2 * Median(ratios))).square().square()));
    // A step of Fisher scoring for the mean absolute residual.
    const ArrayXd& fitted = log_scale_.rows().fitted;
    const ArrayXd now = fitted.exp();
    const ArrayXd sizes = Sizes() / (now.square() + location_.rows().variance).sqrt();
    const ArrayXd capped = sizes.min(kOutlying * 1.2 * Median(sizes));
    const double mean = (weights_ * capped).sum();
    log_scale_.Update(fitted + std::log(mean) + capped / mean - 1, weights_);
  }

  // A step of EM for the location under Student's t errors. False if normal ones do as well, or if
  // the errors are skewed: the two centres then differ beyond chance (Hausman's test).
  bool Robustify() {
    const ArrayXd scales = log_scale_.LeftOut().exp();
    const std::optional<ArrayXd> precisions =
        StudentPrecisions((Sizes() / scales).square(), weights_);
    if (!precisions) return false;
    const ArrayXd terms = weights_ * (t_ - location_.LeftOut()) / scales;
    const double shift = (*precisions * terms).sum() / (*precisions * weights_).sum();
    if (!(std::abs(shift) < 3 * terms.matrix().norm())) return false;
    location_.Update(t_, weights_ / scales.square() * *precisions);
    return true;
  }

  // The mean leave-one-out log-likelihood of x, if the residuals were normal but for outliers.
  [[nodiscard]] double LogLikelihood() const {
    const ArrayXd ratios = Sizes() / log_scale_.LeftOut().exp();
    const double cap = kOutlying * 1.2 * Median(ratios);
    return (weights_ * (slopes_.log() - log_scale_.LeftOut() - ratios.max(cap).log())).sum() +
           std::log(cap) - std::log((weights_ * ratios.min(cap).square()).sum()) / 2;
  }

  [[nodiscard]] LocationScale Model() const {
    return {transform_,
            location_.surface(),
            log_scale_.surface(),
            {t_.minCoeff(), t_.maxCoeff()},
            LeastLogScale()};
  }
  [[nodiscard]] ArrayXd Locations() const {
    return location_.LeftOut().max(t_.minCoeff()).min(t_.maxCoeff());
  }
  [[nodiscard]] ArrayXd Scales() const {
    return ((2 * log_scale_.LeftOut().max(LeastLogScale())).exp() + location_.rows().variance)
        .sqrt();
  }

 private:
  [[nodiscard]] double LeastLogScale() const {
    return std::max(-100.0, Smallest(log_scale_.rows().fitted, std::min<Index>(4, t_.size() / 2)));
  }
  [[nodiscard]] ArrayXd Sizes() const {
    return ((t_ - location_.LeftOut()).square() + least_.square()).sqrt() + 1e-12;
  }

  BoxCox transform_;
  ArrayXd weights_, t_, slopes_, least_;
  SurfaceFit location_, log_scale_;
};

}  // namespace

double BoxCox::operator()(double x) const {
  if (power == 1) return (x - centre) / scale;
  const double share = std::max((x - centre) / reach, -1 + 1e-16);
  return reach / scale * (power == 0 ? std::log1p(share) : 2 * share / (std::sqrt(1 + share) + 1));
}

double BoxCox::Slope(double x) const {
  if (power == 1) return 1 / scale;
  const double ratio = std::max(1 + (x - centre) / reach, 1e-16);
  return 1 / (scale * (power == 0 ? ratio : std::sqrt(ratio)));
}

double BoxCox::Inverse(double t) const {
  if (power == 1) return centre + scale * t;
  const double u = t * scale / reach;
  if (power == 0) return centre + reach * std::expm1(std::min(u, 300.0));
  return centre + reach * (u > -2 ? u * (1 + u / 4) : -1);
}

void BoxCox::Validate() const {
  Require((power == 0 || power == 0.5 || power == 1) && reach > 0 && scale > 0 &&
              std::isfinite(centre + reach + scale),
          "the target's transform is wrong");
}

LocationScale::Local LocationScale::At(std::span<const double> given) const {
  const auto [mean, variance] = location.At(given);
  const double log = std::fmin(std::fmax(log_scale.At(given).mean, least_log_scale), 100);
  return {std::fmin(std::fmax(mean, range.lower), range.upper),
          std::sqrt(std::exp(2 * log) + variance)};
}

std::optional<operators::Univariate> LocationScale::Unstandardised(
    const operators::Univariate& residual, Local local, operators::Interval support) const {
  const auto standard = [&](double x) { return (transform(x) - local.location) / local.scale; };
  const operators::Interval kept{standard(support.lower), standard(support.upper)};
  if (!(residual.Cdf(kept.upper) - residual.Cdf(kept.lower) > 1e-3)) return std::nullopt;
  const std::vector<double>& all = residual.nodes();
  const auto first = std::ranges::upper_bound(all, kept.lower);
  const auto last = std::ranges::lower_bound(all, kept.upper);
  std::vector<double> nodes(last - first + 2);
  std::vector<double> density(nodes.size());
  std::vector<double> places(nodes.size());  // In r.
  std::size_t count = 0;
  const std::vector<double>& heights = residual.density();
  // The density at mirror images, which fall as r rises. `piece` follows them.
  const auto mirrored = [&](double at, std::size_t& piece) {
    if (!(at >= all.front() && at <= all.back())) return 0.0;
    while (all[piece] > at) --piece;
    const double t = (at - all[piece]) / (all[piece + 1] - all[piece]);
    return (1 - t) * heights[piece] + t * heights[piece + 1];
  };
  std::size_t below = all.size() - 2;
  std::size_t above = below;
  const auto add = [&](double x, double r, double height) {
    if (count > 0 && !(x > nodes[count - 1])) return;
    // What lies beyond a bound is reflected, or the density would sag there.
    height += mirrored(2 * kept.lower - r, below) + mirrored(2 * kept.upper - r, above);
    nodes[count] = x;
    places[count] = r;
    density[count++] = height;
  };
  if (first != all.begin()) add(support.lower, kept.lower, residual.Pdf(kept.lower));
  const BoxCox own = transform;
  for (auto r = first; r != last; ++r) {
    add(std::clamp(own.Inverse(local.location + local.scale * *r), support.lower, support.upper),
        *r, heights[r - all.begin()]);
  }
  if (last != all.end()) add(support.upper, kept.upper, residual.Pdf(kept.upper));
  // The spread may be lost in the rounding of the location.
  if (count < 8) return std::nullopt;
  nodes.resize(count);
  density.resize(count);
  // The Jacobian is a secant, which keeps each node's mass. The slope is infinite at the origin.
  const auto x = ArrayXd::Map(nodes.data(), std::ssize(nodes));
  const auto r = ArrayXd::Map(places.data(), x.size());
  auto p = ArrayXd::Map(density.data(), x.size());
  const Index inner = x.size() - 2;
  p.segment(1, inner) *= (r.tail(inner) - r.head(inner)) / (x.tail(inner) - x.head(inner));
  for (const Index i : {Index{0}, inner})
    p[i == 0 ? 0 : i + 1] *= (r[i + 1] - r[i]) / (x[i + 1] - x[i]);
  if (!std::isnormal(p.sum())) return std::nullopt;
  return operators::Univariate(std::move(nodes), std::move(density));
}

LocationScaleFit FitLocationScale(const Samples& samples, const std::vector<bool>& category) {
  // A row is taken, evenly, where its place among those taken is not the next row's.
  const Index taken = std::min(samples.size(), kMostRows);
  const auto place = [&](Index i) { return i * taken / samples.size(); };
  const Samples some = samples.Where([&](Index i) { return place(i) != place(i + 1); });
  const std::vector<double> sorted = samples.Representatives(samples.target);
  const Warp warp = FitWarp(sorted, {}, /*pieces=*/16);
  LocationScaleFit fit{.range = warp.range, .resolution = warp.resolution};
  const ArrayXd x =
      ArrayXd::Map(some.target.data(), some.size()).max(warp.range.lower).min(warp.range.upper);
  const ArrayXd weights = ArrayXd::NullaryExpr(x.size(), [&](Index i) { return some.Weight(i); });
  const SurfaceDesign design(some, category);

  const double centre = sorted[sorted.size() / 2];
  const double origin = samples.target.front() > 0 ? 0 : -warp.resolution / 2;
  const bool positive = samples.target.front() >= 0;
  const double scale = warp.reference.Quantile(0.75) - warp.reference.Quantile(0.25);
  // Each with its lead in nats a row: the root must be clearly better than the usual two.
  constexpr std::array kPowers = {std::pair(1.0, 0.02), std::pair(0.0, 0.02), std::pair(0.5, 0.0)};
  std::vector<std::optional<Alternation>> candidates(positive ? kPowers.size() : 1);
  std::vector<double> scores(candidates.size());
  ParallelFor(std::ssize(candidates), [&](Index k) {
    const auto [power, bonus] = kPowers[k];
    Alternation& own = candidates[k].emplace(
        design, x, weights, warp.resolution,
        BoxCox{power, centre, positive ? centre - origin : 1, std::max(scale, warp.resolution)});
    own.Improve();
    scores[k] = own.LogLikelihood() + bonus;
  });
  Alternation& best = *candidates[std::ranges::max_element(scores) - scores.begin()];
  best.Improve();
  for (int step = 0; step < kRobustSteps && best.Robustify();) ++step;
  fit.model = best.Model();

  const ArrayXd locations = best.Locations();
  const ArrayXd scales = best.Scales();
  fit.left_out.resize(samples.size());
  ParallelRanges(samples.size(), 1 << 14, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      fit.left_out[i] = place(i) != place(i + 1)
                            ? LocationScale::Local{locations[place(i)], scales[place(i)]}
                            : fit.model.At(samples.Given(i));
    }
  });
  return fit;
}

}  // namespace condop::estimator
