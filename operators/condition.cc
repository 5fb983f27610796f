#include "operators/condition.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

namespace condop::operators {
namespace {

using densities::Domain;
using densities::ExactExp;
using densities::ExactLog;
using densities::Field;
using densities::LogField;
using Eigen::ArrayXd;
using Eigen::Index;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// A marginal outside [1 / kExtreme, kExtreme] may have lost digits, or its reciprocal may.
constexpr double kExtreme = 1e200;

std::string Describe(const Eigen::VectorXd& given) {
  return fmt::format("{:.12g}", fmt::join(given.begin(), given.end(), ", "));
}

void CheckValues(bool valid, const Eigen::VectorXd& given) {
  if (!valid) Refuse("the joint is negative, infinite or NaN at given = {}", Describe(given));
}

// Makes `logs` a log conditional, and returns the log marginal.
double NormaliseLogs(Eigen::Ref<ArrayXd> logs, const Domain& domain, const Eigen::VectorXd& given) {
  const double peak = logs.maxCoeff<Eigen::PropagateNaN>();
  CheckValues(peak < kInfinity, given);
  if (peak == -kInfinity) {
    Refuse("the marginal is zero at given = {}, so no conditional exists there", Describe(given));
  }
  logs -= peak;
  const double rest = densities::LogSumExp(logs, domain.target.weights());
  logs -= rest;
  return peak + rest;
}

template <class Body>
void ForColumns(const Eigen::ArrayXXd& values, const Body& body) {
  // 4 MB repay a thread. Each takes one stretch: two that fault in the same huge page both clear
  // it.
  const Index grain =
      std::max(1 + (1 << 19) / values.rows(), (values.cols() + ThreadCount() - 1) / ThreadCount());
  ParallelRanges(values.cols(), grain, [&](Index j, Index end) {
    for (; j < end; ++j) body(j);
  });
}

// Writes the column over its marginal, unless it needs the care of logarithms. The column is read
// from memory once, and `next` is fetched while it is scaled.
[[gnu::target_clones("default", "arch=x86-64-v3")]] bool DivideColumn(
    const double* column, const double* weights, Index rows, const double* next, double* out) {
  double marginal = 0;
  double negative = 0;
#pragma omp simd reduction(+ : marginal, negative) simdlen(16)
  for (Index i = 0; i < rows; ++i) {
    marginal += column[i] * weights[i];
    negative += std::abs(column[i]) - column[i];
  }
  if (!(marginal > 1 / kExtreme && marginal < kExtreme && negative == 0)) return false;
  const double scale = 1 / marginal;
  Index i = 0;
  for (; i + 8 <= rows; i += 8) {
    __builtin_prefetch(next + i, 0, 2);
#pragma omp simd
    for (int k = 0; k < 8; ++k) out[i + k] = column[i + k] * scale;
  }
  for (; i < rows; ++i) out[i] = column[i] * scale;
  return true;
}

void Divide(const Field& joint, Eigen::ArrayXXd& kernel) {
  ForColumns(joint.values, [&](Index j) {
    const auto column = joint.values.col(j);
    if (!DivideColumn(column.data(), joint.domain.target.weights().data(), column.size(),
                      &joint.values(0, std::min(j + 1, kernel.cols() - 1)), &kernel(0, j))) {
      ArrayXd logs = ExactLog(column);
      NormaliseLogs(logs, joint.domain, joint.domain.given.Point(j));
      kernel.col(j) = ExactExp(logs);
    }
  });
}

template <class LogColumn>
Conditional Interpolate(const Domain& domain, const Eigen::VectorXd& given,
                        const LogColumn& log_column) {
  const std::vector<densities::Corner> corners = domain.given.Corners(given);
  Eigen::ArrayXXd terms(std::ssize(corners), domain.target.size());
  ArrayXd shares(terms.rows());
  for (Index c = 0; c < terms.rows(); ++c) {
    terms.row(c) = log_column(corners[c].node).transpose();
    shares[c] = corners[c].share;
  }
  ArrayXd logs = ArrayXd::NullaryExpr(
      terms.cols(), [&](Index i) { return densities::LogSumExp(terms.col(i), shares); });
  const double log_marginal = NormaliseLogs(logs, domain, given);
  return {domain.target, ExactExp(logs), logs, log_marginal};
}

}  // namespace

Field KernelCondition(const Field& joint) {
  densities::CheckShape(joint.domain, joint.values);
  Field kernel{joint.domain, Eigen::ArrayXXd(joint.values.rows(), joint.values.cols())};
  AdviseHugePages(kernel.values.data(), kernel.values.size() * sizeof(double));
  Divide(joint, kernel.values);
  return kernel;
}

Field KernelCondition(Field&& joint) {
  densities::CheckShape(joint.domain, joint.values);
  Divide(joint, joint.values);
  return std::move(joint);
}

LogField KernelCondition(LogField joint) {
  densities::CheckShape(joint.domain, joint.values);
  ForColumns(joint.values, [&](Index j) {
    NormaliseLogs(joint.values.col(j), joint.domain, joint.domain.given.Point(j));
  });
  return joint;
}

double Conditional::LogAmplification() const {
  return std::log1p(grid.Volume() * density.maxCoeff()) - log_marginal;
}

Conditional Condition(const Field& joint, const Eigen::VectorXd& given) {
  densities::CheckShape(joint.domain, joint.values);
  return Interpolate(joint.domain, given, [&](Index j) { return ExactLog(joint.values.col(j)); });
}

Conditional Condition(const LogField& joint, const Eigen::VectorXd& given) {
  densities::CheckShape(joint.domain, joint.values);
  return Interpolate(joint.domain, given, [&](Index j) { return joint.values.col(j); });
}

Univariate Coordinate(const Conditional& conditional, Index axis) {
  const densities::Grid& grid = conditional.grid;
  Require(axis >= 0 && axis < grid.dimension(), "the target has no axis {}", axis);
  const densities::Axis& line = grid.axes()[axis];
  Index stride = 1;
  for (Index a = axis + 1; a < grid.dimension(); ++a) stride *= grid.axes()[a].nodes.size();

  std::vector<double> nodes(line.nodes.begin(), line.nodes.end());
  std::vector<double> density(nodes.size());
  for (Index node = 0; node < grid.size(); ++node) {
    const Index i = node / stride % line.nodes.size();
    density[i] += conditional.density[node] * (grid.weights()[node] / line.weights[i]);
  }
  if (const double overhang = line.Overhang(); overhang > 0) {
    nodes.insert(nodes.begin(), nodes.front() - overhang);
    nodes.push_back(nodes.back() + overhang);
    density.insert(density.begin(), density.front());
    density.push_back(density.back());
  }
  return {std::move(nodes), std::move(density)};
}

}  // namespace condop::operators
