#include "estimator/operator/augmented_ensemble.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "densities/sample_statistics.h"
#include "operators/mixture.h"

namespace condop::estimator {
namespace {

// Beyond this, the data say enough for a second view not to repay its time.
constexpr std::int64_t kMostRows = 1500;
constexpr double kBend = 0.4;

}  // namespace

AugmentedEnsemble::AugmentedEnsemble(const Samples& samples, const Reading& reading,
                                     const Histograms& histograms, const Pretrained& model) {
  if (model.feature_spec().version >= 2 && samples.size() <= kMostRows &&
      samples.given.size() == 1 && !histograms.coarse.given[0].labels) {
    const std::vector<double> sorted = samples.Representatives(samples.given[0]);
    const auto quantile = [&](double level) { return densities::SortedQuantile(sorted, level); };
    centre_ = std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
    scale_ = quantile(0.75) - quantile(0.25);
    for (std::size_t view = 0; scale_ > 0 && view < 2; ++view) {
      Samples bent = samples;
      for (double& y : bent.given[0]) y = Bent(y, view);
      surfaces_.emplace_back(Histograms(bent.target, reading, bent, GivenWarps(bent, std::array{0}),
                                        model.feature_spec(), /*refine=*/false),
                             model);
    }
  }
  if (surfaces_.empty()) surfaces_.emplace_back(histograms, model);
}

double AugmentedEnsemble::Bent(double given, std::size_t view) const {
  const double z = std::clamp((given - centre_) / scale_, -1e100, 1e100);
  return z + (view == 0 ? kBend : -kBend) * std::hypot(z, 1);
}

operators::Univariate AugmentedEnsemble::At(const Point& given) const {
  if (surfaces_.size() == 1) return surfaces_[0].At(given);
  std::vector<operators::Component> views;
  for (std::size_t view = 0; view < 2; ++view)
    views.push_back({1, surfaces_[view].At({Bent(given[0], view)})});
  return Mix(std::move(views));
}

}  // namespace condop::estimator
