#include "densities/convolve.h"

#include "densities/field.h"

namespace condop::densities {

Eigen::ArrayXd LogConvolve(Eigen::ArrayXd logs, const std::vector<Eigen::ArrayXXd>& log_kernels) {
  // Each pass takes the slowest axis and leaves it fastest, so all of them restore the order.
  for (const Eigen::ArrayXXd& kernel : log_kernels) {
    const Index lines = logs.size() / kernel.rows();
    const Eigen::ArrayXXd input = logs.reshaped(lines, kernel.rows()).transpose();
    const Eigen::ArrayXd ones = Eigen::ArrayXd::Ones(kernel.rows());
    Eigen::ArrayXd terms(kernel.rows());
    logs.resize(lines * kernel.cols());
    for (Index line = 0; line < lines; ++line) {
      for (Index i = 0; i < kernel.cols(); ++i) {
        terms = input.col(line) + kernel.col(i);
        logs[line * kernel.cols() + i] = LogSumExp(terms, ones);
      }
    }
  }
  return logs;
}

}  // namespace condop::densities
