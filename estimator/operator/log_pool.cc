#include "estimator/operator/log_pool.h"

#include <Eigen/Core>
#include <algorithm>

#include "neural/kernels/simd.h"
#include "operators/mixture.h"

namespace condop::estimator {
namespace {

using operators::Univariate;

// Walks along one density's pieces. Its heights are scaled so that floats hold them.
class Cursor {
 public:
  explicit Cursor(const Univariate& own)
      : x_(own.nodes().data()),
        last_(&own.nodes().back()),
        p_(own.density().data()),
        scale_(1 / Eigen::ArrayXd::Map(p_, std::ssize(own.density())).maxCoeff()) {}

  float At(double to) {
    for (; x_[1] <= to && x_ + 1 < last_; ++x_) ++p_;
    const double t = to == x_[0] ? 0 : (to - x_[0]) / Width();
    return static_cast<float>(std::max(1e-37, scale_ * ((1 - t) * p_[0] + t * p_[1])));
  }
  [[nodiscard]] double Width() const { return x_[1] - x_[0]; }
  // This one's next node, or the other's if that one turns finer there.
  [[nodiscard]] double Next(const Cursor& other) const {
    const bool turns = other.x_ + 1 == other.last_ || other.x_[2] - other.x_[1] < Width();
    return turns ? std::min(x_[1], other.x_[1]) : x_[1];
  }

 private:
  const double* x_;
  const double* last_;
  const double* p_;
  double scale_;
};

}  // namespace

Univariate LogPool(const Univariate& p, const Univariate& q, double w) {
  Cursor a(p);
  Cursor b(q);
  std::vector<double> nodes(p.nodes().size() + q.nodes().size());
  Eigen::ArrayXf heights(nodes.size());
  Eigen::ArrayXf ratios(nodes.size());
  const double end = q.nodes().back();
  Eigen::Index count = 0;
  for (double x = q.nodes().front();;) {
    heights[count] = a.At(x);
    ratios[count] = b.At(x);
    nodes[count++] = x;
    if (x >= end) break;
    x = std::min(end, a.Width() < b.Width() ? a.Next(b) : b.Next(a));
  }
  nodes.resize(count);
  ratios.head(count) /= heights.head(count);
  kernels::BestSimd().log(ratios.data(), count);
  ratios.head(count) *= static_cast<float>(w);
  kernels::BestSimd().exp(ratios.data(), count);
  heights.head(count) *= ratios.head(count);
  return WithDensity(p, std::move(nodes), {heights.data(), heights.data() + count});
}

}  // namespace condop::estimator
