// The term sum_m <T_m f, phi_m> phi_m of a layer, over one group of axes, and its adjoint.
// Each transform is a small real matrix product. The grid's last axis is left out: Pass does
// that one on its tiles, so a group that holds it takes and gives coefficients along it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "neural/kernels/buffer.h"
#include "neural/kernels/geometry.h"
#include "neural/kernels/simd.h"

namespace condop::kernels {

// A transform's two matrices, or for the adjoint each one's transpose in the other's place.
struct Direction {
  Direction(const AxisTransform& transform, bool adjoint);

  LeftFactor project;
  LeftFactor expand;
};

class Integral {
 public:
  Integral(const Architecture& architecture, const Geometry& geometry, AxisGroup group,
           const Simd& simd);

  // out (+)= the term. Unless `record` is null, it keeps what Backward needs.
  void Forward(std::int64_t batch, const float* in, const float* mix, Buffer* record, float* out,
               bool accumulate);
  // out (+)= the gradient with respect to Forward's input, from that of its output.
  void Backward(std::int64_t batch, const float* in, const float* mix, const Buffer& record,
                float* mix_gradient, float* out, bool accumulate);

 private:
  // Multiplies the middle axis of one function's [outer, n, inner].
  struct Step {
    const AxisTransform* transform;
    std::int64_t outer;
    std::int64_t inner;
  };

  template <class Mix>
  void Run(std::int64_t batch, bool adjoint, const float* in, float* out, bool accumulate,
           const Mix& mix);
  // Where a row that mode m mixes starts, in coefficients [outer, parts, modes, rest, width].
  [[nodiscard]] std::int64_t Offset(std::int64_t m, std::int64_t outer, std::int64_t part,
                                    std::int64_t rest) const {
    return (((outer * parts_ + part) * modes_ + m) * rest_ + rest) * width_;
  }
  // Calls visit(row, outer, part, rest) for those rows.
  template <class Visit>
  void ForRows(std::int64_t batch, const Visit& visit) const;

  const Simd& simd_;
  std::vector<Step> steps_;  // In the order of projection.
  std::int64_t outer_;
  std::int64_t parts_;
  std::int64_t modes_;
  std::int64_t rest_;
  std::int64_t width_;
  std::array<Buffer, 2> scratch_;
};

}  // namespace condop::kernels
