#include "neural/kernels/buffer.h"

#include <new>

#include "base/memory.h"

namespace condop::kernels {

float* Buffer::Reserve(std::int64_t count) {
  if (count > capacity_) {
    constexpr std::size_t kLine = 64;
    const std::size_t bytes = (count * sizeof(float) + kLine - 1) / kLine * kLine;
    capacity_ = 0;
    data_.reset();
    data_.reset(static_cast<float*>(std::aligned_alloc(kLine, bytes)));
    if (!data_) throw std::bad_alloc();
    AdviseHugePages(data(), bytes);
    capacity_ = count;
  }
  return data();
}

}  // namespace condop::kernels
