#include "experiments/harness/fields.h"

#include <cmath>

namespace condop::experiments {

using Eigen::Index;

densities::Domain Square(double lower, double upper, Index nodes) {
  const densities::Grid axis(densities::Axis::Trapezoid(lower, upper, nodes));
  return {axis, axis};
}

io::FloatArray Channels(const std::vector<Eigen::ArrayXXd>& channels) {
  io::FloatArray array{{channels.front().rows(), channels.front().cols(), std::ssize(channels)}};
  array.values.reserve(io::ElementCount(array.shape));
  for (Index i = 0; i < array.shape[0]; ++i) {
    for (Index j = 0; j < array.shape[1]; ++j) {
      for (const Eigen::ArrayXXd& channel : channels)
        array.values.push_back(std::abs(channel(i, j)) < 1e-30 ? 0
                                                               : static_cast<float>(channel(i, j)));
    }
  }
  return array;
}

io::FloatArray Rows(const Eigen::MatrixXd& columns) {
  return {{columns.cols(), columns.rows()}, {columns.data(), columns.data() + columns.size()}};
}

io::FloatArray Tokens(const std::vector<Eigen::MatrixXd>& blocks) {
  Index rows = 1;
  for (const Eigen::MatrixXd& block : blocks) rows += block.rows();
  const Index count = blocks.front().cols();
  Eigen::MatrixXd tokens = Eigen::MatrixXd::Constant(rows, count, 1.0 / static_cast<double>(count));
  for (Index row = 0; const Eigen::MatrixXd& block : blocks) {
    tokens.middleRows(row, block.rows()) = block;
    row += block.rows();
  }
  return Rows(tokens);
}

Eigen::ArrayXXd Values(const io::FloatArray& array) {
  const Index rows = array.shape.front();
  return Eigen::ArrayXXf::Map(array.values.data(), std::ssize(array.values) / rows, rows)
      .transpose()
      .cast<double>();
}

double RelativeL1(const Eigen::ArrayXXd& estimate, const Eigen::ArrayXXd& truth) {
  return (estimate - truth).abs().sum() / truth.abs().sum();
}

}  // namespace condop::experiments
