// A value that is made on first use, by whichever threads ask for it then.
#pragma once

#include <atomic>
#include <memory>

namespace condop {

// No lock is held while it is made, since a fork would leave that held in the child.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete value_.load(); }

  [[nodiscard]] const T& Get(const auto& make) const {
    if (value_.load() == nullptr) {
      std::unique_ptr<const T> made(new T(make()));
      const T* none = nullptr;
      if (value_.compare_exchange_strong(none, made.get())) return *made.release();
    }
    return *value_.load();
  }

 private:
  mutable std::atomic<const T*> value_ = nullptr;
};

}  // namespace condop
