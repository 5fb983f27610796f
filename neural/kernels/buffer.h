// Aligned working memory that only grows, and is never cleared.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>

namespace condop::kernels {

class Buffer {
 public:
  // Growing discards the contents.
  float* Reserve(std::int64_t count);
  [[nodiscard]] float* data() const { return data_.get(); }

 private:
  struct Free {
    void operator()(float* memory) const { std::free(memory); }
  };

  std::unique_ptr<float, Free> data_;
  std::int64_t capacity_ = 0;
};

// Starts loading a block that is about to be read out of order, which the processor cannot guess.
inline void Prefetch(const float* data, std::int64_t count) {
  for (std::int64_t i = 0; i < count; i += 16) __builtin_prefetch(data + i, 0, 2);
}

inline void Transpose(const float* from, std::int64_t rows, std::int64_t columns, float* to) {
  for (std::int64_t c = 0; c < columns; ++c) {
    for (std::int64_t r = 0; r < rows; ++r) to[c * rows + r] = from[r * columns + c];
  }
}

}  // namespace condop::kernels
