// Matrices of the learners, with their products on our SIMD kernels.
#pragma once

#include <Eigen/Core>

#include "neural/kernels/simd.h"

namespace condop::estimator {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using MatrixRef = Eigen::Ref<const Matrix>;

// c = a b + bias, with any bias as one row. The result has the same bits on any number of threads.
inline void Multiply(const MatrixRef& a, const MatrixRef& b, Matrix& c,
                     const float* bias = nullptr) {
  c.resize(a.rows(), b.cols());
  if (a.cols() == 0) c.setZero();
  kernels::BestSimd().multiply({a.rows(),
                                b.cols(),
                                a.cols(),
                                {a.data(), a.outerStride()},
                                {b.data(), b.outerStride()},
                                {c.data(), c.cols()},
                                {bias, 0}});
}

// c = a^T b.
inline void MultiplyTransposed(const MatrixRef& a, const MatrixRef& b, Matrix& c) {
  c.resize(a.cols(), b.cols());
  if (a.rows() == 0) c.setZero();
  kernels::BestSimd().multiply({a.cols(),
                                b.cols(),
                                a.rows(),
                                {a.data(), 1, a.outerStride()},
                                {b.data(), b.outerStride()},
                                {c.data(), c.cols()}});
}

}  // namespace condop::estimator
