// A small table's answer depends a little on where the cells of the given happen to fall, and on
// how skewed the given looks. So it is averaged over two views, with the given bent either way:
//
//   y -> z +- 0.4 sqrt(z^2 + 1),   z = (y - median) / interquartile range.
#pragma once

#include <vector>

#include "estimator/operator/log_density_spline.h"

namespace condop::estimator {

class AugmentedEnsemble {
 public:
  // `histograms` is that of `samples` under `reading`. With many rows, two givens, a category or a
  // spec of version 1, it is the only view.
  AugmentedEnsemble(const Samples& samples, const Reading& reading, const Histograms& histograms,
                    const Pretrained& model);

  [[nodiscard]] operators::Univariate At(const Point& given) const;

 private:
  [[nodiscard]] double Bent(double given, std::size_t view) const;

  double centre_ = 0;
  double scale_ = 1;
  std::vector<LogDensitySpline> surfaces_;
};

}  // namespace condop::estimator
