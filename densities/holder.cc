#include "densities/holder.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <span>
#include <vector>

#include "base/error.h"

namespace condop::densities {
namespace {

constexpr Index kLeafNodes = 8;
constexpr double kTie = 5e-13;  // Slopes of a plane differ by about this, from rounding alone.

bool IsEven(const Axis& axis) {
  const Index gaps = axis.nodes.size() - 1;
  if (gaps == 0) return true;
  const Eigen::ArrayXd steps = axis.nodes.tail(gaps) - axis.nodes.head(gaps);
  return steps.minCoeff() >= steps.maxCoeff() * (1 - 2 * kTie);
}

// A tree of boxes over a grid's nodes, and a branch-and-bound search over its pairs.
class Search {
 public:
  Search(const Grid& grid, double alpha)
      : axes_(grid.axes()), points_(grid.Points()), order_(grid.size()), alpha_(alpha) {
    Require(alpha > 0 && alpha <= 1, "alpha must be in (0, 1], not {}", alpha);
    std::ranges::iota(order_, 0);
    Split(0, grid.size());
    points_ = points_(Eigen::placeholders::all, order_).eval();
  }

  // The larger of the seminorm of `values` and that of all the earlier calls' values.
  double Raise(const Eigen::ArrayXd& values) {
    Require(values.allFinite(), "the Hoelder seminorm needs finite values");
    ScanNeighbours(values);
    values_ = values(order_);
    for (Index b = std::ssize(boxes_) - 1; b >= 0; --b) {
      Box& box = boxes_[b];
      if (box.second == 0) {
        box.least = values_.segment(box.begin, box.end - box.begin).minCoeff();
        box.most = values_.segment(box.begin, box.end - box.begin).maxCoeff();
      } else {
        box.least = std::min(boxes_[b + 1].least, boxes_[box.second].least);
        box.most = std::max(boxes_[b + 1].most, boxes_[box.second].most);
      }
    }
    Visit(0, 0);
    return best_;
  }

 private:
  // Its first child follows it; `second` is 0 in a leaf.
  struct Box {
    Index begin;
    Index end;
    Index second = 0;
    double least = 0;
    double most = 0;
  };

  // Starts best_ from the neighbouring nodes. A path along the axes joins any two nodes, so the
  // steepest slopes along them bound every pair, which settles most ties on flat slopes.
  void ScanNeighbours(const Eigen::ArrayXd& values) {
    Eigen::VectorXd slopes(axes_.size());
    Index stride = values.size();
    for (Index a = 0; const Axis& axis : axes_) {
      const Index count = axis.nodes.size();
      stride /= count;
      const auto slabs = values.reshaped(stride, values.size() / stride);
      double slope = 0;
      for (Index i = 0; i + 1 < count; ++i) {
        double rise = 0;
        for (Index j = i; j < slabs.cols(); j += count) {
          rise = std::max(rise, (slabs.col(j + 1) - slabs.col(j)).abs().maxCoeff());
        }
        const double step = axis.nodes[i + 1] - axis.nodes[i];
        slope = std::max(slope, rise / step);
        best_ = std::max(best_, rise / Power(step * step));
      }
      slopes[a++] = slope;
    }
    steepest_ = slopes.stableNorm();
    if (alpha_ == 1 && std::ranges::all_of(axes_, IsEven)) TrySteepestOffset(values, slopes);
  }

  // On even axes the only directions are the nodes' offsets from the first. That tightens the
  // bound to one which a plane attains, across a diagonal of the best offset's box.
  void TrySteepestOffset(const Eigen::ArrayXd& values, const Eigen::VectorXd& slopes) {
    const Eigen::VectorXd origin = points_.rowwise().minCoeff();
    Index node = 0;
    double length = 1;
    steepest_ = 0;
    for (Index i = 0; i < points_.cols(); ++i) {
      const double distance = (points_.col(i) - origin).norm();
      if (const double rise = slopes.dot(points_.col(i) - origin); rise > steepest_ * distance) {
        steepest_ = rise / distance;
        length = distance;
        node = order_[i];
      }
    }
    std::vector<Index> corners = {0};
    for (Index stride = 1; const Axis& axis : std::views::reverse(axes_)) {
      const Index step = node / stride % axis.nodes.size() * stride;
      for (std::size_t c = 0, count = corners.size(); c < count; ++c)
        corners.push_back(corners[c] + step);
      stride *= axis.nodes.size();
    }
    for (const Index corner : corners)
      best_ = std::max(best_, std::abs(values[corner] - values[node - corner]) / length);
  }

  void Split(Index begin, Index end) {
    const std::size_t self = boxes_.size();
    boxes_.push_back({begin, end});
    const std::span<Index> nodes = std::span(order_).subspan(begin, end - begin);
    Index longest = 0;
    double length = 0;
    for (Index a = 0; a < points_.rows(); ++a) {
      const auto [low, high] =
          std::ranges::minmax(nodes, {}, [&](Index i) { return points_(a, i); });
      extents_.emplace_back(points_(a, low), points_(a, high));
      if (points_(a, high) - points_(a, low) > length) {
        length = points_(a, high) - points_(a, low);
        longest = a;
      }
    }
    if (end - begin <= kLeafNodes) return;
    // Cutting between planes of nodes keeps distinct boxes a positive distance apart.
    const auto [low, high] = extents_[self * points_.rows() + longest];
    const double cut = std::max(std::midpoint(low, high), std::nextafter(low, high));
    const auto above =
        std::ranges::partition(nodes, [&](Index i) { return points_(longest, i) < cut; });
    const Index middle = end - std::ssize(above);
    Split(begin, middle);
    boxes_[self].second = std::ssize(boxes_);
    Split(middle, end);
  }

  [[nodiscard]] double Power(double squared) const {
    return alpha_ == 1 ? std::sqrt(squared) : std::pow(squared, alpha_ / 2);
  }

  [[nodiscard]] double Rise(Index a, Index b) const {
    return std::max(boxes_[a].most - boxes_[b].least, boxes_[b].most - boxes_[a].least);
  }

  [[nodiscard]] double SquaredGap(Index a, Index b) const {
    double sum = 0;
    for (Index axis = 0; axis < points_.rows(); ++axis) {
      const auto [a_low, a_high] = extents_[a * points_.rows() + axis];
      const auto [b_low, b_high] = extents_[b * points_.rows() + axis];
      const double gap = std::max({a_low - b_high, b_low - a_high, 0.0});
      sum += gap * gap;
    }
    return sum;
  }

  void Visit(Index a, Index b) {
    if (alpha_ == 1 && best_ >= steepest_ * (1 - kTie)) return;
    // No two nodes of the boxes can beat best_ unless they differ by more than this.
    const double needed = best_ * Power(SquaredGap(a, b));
    if (Rise(a, b) <= needed) return;
    if (boxes_[a].end - boxes_[a].begin < boxes_[b].end - boxes_[b].begin) std::swap(a, b);
    Index first = a + 1;
    Index second = boxes_[a].second;
    if (second == 0) {
      Compare(boxes_[a], boxes_[b], needed);
    } else if (a == b) {
      Visit(first, second);
      Visit(first, first);
      Visit(second, second);
    } else {
      // The likelier half first, so that best_ grows early.
      if (Rise(first, b) < Rise(second, b)) std::swap(first, second);
      Visit(first, b);
      Visit(second, b);
    }
  }

  void Compare(const Box& a, const Box& b, double needed) {
    for (Index i = a.begin; i < a.end; ++i) {
      for (Index k = &a == &b ? i + 1 : b.begin; k < b.end; ++k) {
        const double rise = std::abs(values_[i] - values_[k]);
        if (rise <= needed) continue;
        best_ = std::max(best_, rise / Power((points_.col(i) - points_.col(k)).squaredNorm()));
      }
    }
  }

  std::vector<Axis> axes_;
  Eigen::MatrixXd points_;
  std::vector<Index> order_;
  double alpha_;
  std::vector<Box> boxes_;
  std::vector<std::pair<double, double>> extents_;  // [box, axis].
  Eigen::ArrayXd values_;
  double best_ = 0;
  double steepest_ = 0;
};

}  // namespace

double HolderSeminorm(const Field& f, double alpha) {
  CheckShape(f.domain, f.values);
  // Columns lie one after another, so the given's axes come first in C order.
  return Search(Product(f.domain.given, f.domain.target), alpha).Raise(f.values.reshaped());
}

double HolderSeminormInGiven(const Field& f, double alpha) {
  CheckShape(f.domain, f.values);
  Search search(f.domain.given, alpha);
  double best = 0;
  for (const auto& row : f.values.rowwise()) best = search.Raise(row.transpose());
  return best;
}

}  // namespace condop::densities
