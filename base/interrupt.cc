#include "base/interrupt.h"

#include <utility>

namespace condop {

InterruptScope::InterruptScope(std::function<bool()> requested)
    : requested_(std::move(requested)), outer_(std::exchange(Current(), this)) {}

InterruptScope::~InterruptScope() { Current() = outer_; }

bool InterruptScope::Stopped() {
  if (stopped_ || std::this_thread::get_id() != owner_) return stopped_;
  if (const auto now = std::chrono::steady_clock::now();
      now - asked_ >= std::chrono::milliseconds(20)) {
    asked_ = now;
    stopped_ = requested_();
  }
  return stopped_;
}

InterruptScope*& InterruptScope::Current() {
  thread_local InterruptScope* current = nullptr;
  return current;
}

void CheckInterrupt() {
  InterruptScope* const scope = InterruptScope::Current();
  if (scope != nullptr && scope->Stopped()) throw Interrupted();
}

}  // namespace condop
