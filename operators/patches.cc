#include "operators/patches.h"

#include <Eigen/QR>
#include <map>
#include <ranges>

#include "base/error.h"

namespace condop::operators {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::placeholders::all;

Patches::Patches(densities::Grid grid, Index side, MatrixXd b)
    : grid_(std::move(grid)), b_(std::move(b)) {
  Index size = 1;
  for (const densities::Axis& axis : grid_.axes()) {
    Require(side > 0 && axis.nodes.size() % side == 0, "the side {} does not divide {} nodes", side,
            axis.nodes.size());
    size *= side;
  }
  if (b_.size() == 0) b_.setIdentity(size, size);
  Require(b_.cols() == size, "B has {} columns, but a patch has {} nodes", b_.cols(), size);

  members_.resize(grid_.size() / size);
  for (Index node = 0; node < grid_.size(); ++node) {
    Index patch = 0;
    Index stride = 1;
    for (Index rest = node; const densities::Axis& axis : std::views::reverse(grid_.axes())) {
      patch += rest % axis.nodes.size() / side * stride;
      stride *= axis.nodes.size() / side;
      rest /= axis.nodes.size();
    }
    members_[patch].push_back(node);
  }
  const MatrixXd points = grid_.Points();
  centres_.resize(grid_.dimension(), std::ssize(members_));
  volumes_.resize(std::ssize(members_));
  for (Index i = 0; i < volumes_.size(); ++i) {
    const Eigen::VectorXd weights = grid_.weights()(members_[i]);
    volumes_[i] = weights.sum();
    centres_.col(i) = points(all, members_[i]) * weights / volumes_[i];
  }
}

GraphMeasure Patches::Tokens(const MatrixXd& values) const {
  Require(values.cols() == grid_.size(), "there are {} values for {} nodes", values.cols(),
          grid_.size());
  MatrixXd y(values.rows() * b_.rows(), volumes_.size());
  for (Index i = 0; i < y.cols(); ++i)
    y.col(i) = (values(all, members_[i]) * b_.transpose()).reshaped();
  return {{centres_, volumes_}, std::move(y)};
}

MatrixXd Patches::Values(const GraphMeasure& tokens) const {
  const Eigen::ColPivHouseholderQR<MatrixXd> solver(b_);
  Require(solver.isInjective(), "B has rank {}, so it loses some of a patch's {} values",
          solver.rank(), b_.cols());
  Require(tokens.values().rows() % b_.rows() == 0, "a token must have a multiple of {} values",
          b_.rows());
  const auto key = [](const auto& point) { return std::vector(point.begin(), point.end()); };
  std::map<std::vector<double>, Index> places;
  for (Index j = 0; j < tokens.nodes().size(); ++j) places[key(tokens.nodes().points().col(j))] = j;

  MatrixXd values(tokens.values().rows() / b_.rows(), grid_.size());
  for (Index i = 0; i < centres_.cols(); ++i) {
    const auto found = places.find(key(centres_.col(i)));
    Require(found != places.end(), "no token lies at the centre of patch {}", i);
    const MatrixXd y = tokens.values().col(found->second).reshaped(values.rows(), b_.rows());
    values(all, members_[i]) = MatrixXd(solver.solve(y.transpose())).transpose();
  }
  return values;
}

}  // namespace condop::operators
