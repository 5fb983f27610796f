// Lets a caller stop a long computation, as Ctrl-C does in Python.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <thread>

namespace condop {

struct Interrupted : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

// While one lives, the work of its thread and of that thread's parallel loops can be stopped.
class InterruptScope {
 public:
  // `requested` is asked about every 20 ms, and only on this thread.
  explicit InterruptScope(std::function<bool()> requested);
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

  [[nodiscard]] bool Stopped();

  // The scope that governs this thread, or null. Parallel loops hand it on to their workers.
  [[nodiscard]] static InterruptScope*& Current();

 private:
  std::function<bool()> requested_;
  InterruptScope* outer_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point asked_ = std::chrono::steady_clock::now();
  std::atomic<bool> stopped_ = false;
};

// Throws Interrupted if a stop was requested. Parallel loops call it before each index.
void CheckInterrupt();

}  // namespace condop
