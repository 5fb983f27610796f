#include "base/parallel.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cmath>
#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/cores.h"
#include "base/interrupt.h"

namespace condop {
namespace {

// One call of ParallelFor. Any thread may take its indices.
class Loop {
 public:
  Loop(std::int64_t count, const std::function<void(std::int64_t)>& body)
      : count_(count), body_(body), failed_at_(count) {
    std::fegetenv(&arithmetic_);
  }

  // A helper takes on the caller's interrupts, and its treatment of denormal numbers.
  void Work() {
    const Loop* const outer = std::exchange(running, this);
    InterruptScope* const scope = std::exchange(InterruptScope::Current(), scope_);
    std::fenv_t own;
    std::fegetenv(&own);
    std::fesetenv(&arithmetic_);
    for (std::int64_t i = next_++; i < count_; i = next_++) {
      try {
        CheckInterrupt();
        body_(i);
      } catch (...) {
        next_ = count_;
        const std::scoped_lock lock(mutex_);
        if (i < failed_at_) {
          failed_at_ = i;
          failure_ = std::current_exception();
        }
      }
    }
    std::fesetenv(&own);
    InterruptScope::Current() = scope;
    running = outer;
  }

  [[nodiscard]] bool HasWork() const { return next_ < count_; }
  [[nodiscard]] bool Within(const Loop* outer) const {
    return parent_ == outer || (parent_ != nullptr && parent_->Within(outer));
  }
  void Rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  static inline thread_local const Loop* running = nullptr;
  int helpers = 0;  // Guarded by the pool's mutex.

 private:
  std::int64_t count_;
  const std::function<void(std::int64_t)>& body_;
  const Loop* parent_ = running;
  InterruptScope* scope_ = InterruptScope::Current();
  std::fenv_t arithmetic_{};
  std::atomic<std::int64_t> next_ = 0;
  std::mutex mutex_;
  std::int64_t failed_at_;
  std::exception_ptr failure_;
};

// Threads that last as long as the process, and help with whichever loop has work left.
class Pool {
 public:
  static Pool& Get() {
    Pool* pool = instance;
    if (pool != nullptr) return *pool;
    auto* const made = new Pool;
    if (!instance.compare_exchange_strong(pool, made)) {
      delete made;
      return *pool;
    }
    // A forked child has none of the threads, and the mutex may have been held.
    pthread_atfork(nullptr, nullptr, [] { instance = nullptr; });
    // Linux may queue a new thread behind its parent for milliseconds, so each starts elsewhere.
    cpu_set_t others = AllowedCores();
    const cpu_set_t cores = others;
    CPU_CLR(sched_getcpu(), &others);
    const std::scoped_lock lock(made->mutex_);
    for (int t = 1; t < ThreadCount(); ++t) {
      std::thread thread([made, cores] { made->Serve(cores); });
      pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
      thread.detach();
    }
    return *made;
  }

  void Run(Loop& loop) {
    std::unique_lock lock(mutex_);
    loops_.push_back(&loop);
    ++changes_;
    lock.unlock();
    changed_.notify_all();
    loop.Work();
    lock.lock();
    std::erase(loops_, &loop);
    // Only loops inside this one are helped meanwhile: another could keep the caller for long.
    while (loop.helpers > 0) {
      if (Help(lock, &loop) || ChangesSoon(lock) ||
          changed_.wait_for(lock, std::chrono::milliseconds(20)) == std::cv_status::no_timeout)
        continue;
      lock.unlock();
      if (InterruptScope* const scope = InterruptScope::Current()) (void)scope->Stopped();
      lock.lock();
    }
  }

 private:
  [[noreturn]] void Serve(const cpu_set_t& cores) {
    std::unique_lock lock(mutex_);
    sched_setaffinity(0, sizeof cores, &cores);
    while (true) {
      if (!Help(lock, nullptr) && !ChangesSoon(lock)) changed_.wait(lock);
    }
  }

  // Waking a thread takes longer than many loops do, so it polls for a moment before it sleeps.
  bool ChangesSoon(std::unique_lock<std::mutex>& lock) const {
    const std::uint64_t seen = changes_;
    lock.unlock();
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
    while (changes_ == seen && std::chrono::steady_clock::now() < end) std::this_thread::yield();
    lock.lock();
    return changes_ != seen;
  }

  bool Help(std::unique_lock<std::mutex>& lock, const Loop* within) {
    const auto found = std::ranges::find_if(
        loops_, [&](const Loop* loop) { return loop->HasWork() && loop->Within(within); });
    if (found == loops_.end()) return false;
    Loop& loop = **found;
    ++loop.helpers;
    lock.unlock();
    loop.Work();
    lock.lock();
    if (--loop.helpers > 0) return true;
    ++changes_;
    changed_.notify_all();
    return true;
  }

  static inline std::atomic<Pool*> instance = nullptr;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<std::uint64_t> changes_ = 0;  // Rises, under the mutex, with each notification.
  std::vector<Loop*> loops_;
};

std::atomic<Team> lent_team = nullptr;

}  // namespace

void UseTeam(Team team) { lent_team = team; }

int ThreadCount() {
  // Not a guarded static, which a fork could leave locked.
  static std::atomic<int> known = 0;
  if (const int count = known; count > 0) return count;
  const cpu_set_t cores = AllowedCores();
  double count = CPU_COUNT(&cores);
  count = std::min(count, std::ceil(CpuQuota().value_or(count)));
  const char* const setting = std::getenv("OMP_NUM_THREADS");
  const long limit = setting == nullptr ? 0 : std::strtol(setting, nullptr, 10);
  if (limit > 0) count = std::min(count, static_cast<double>(limit));
  return known = std::max(1, static_cast<int>(count));
}

void ParallelFor(std::int64_t count, const std::function<void(std::int64_t)>& body) {
  const Team team = lent_team;
  if (count <= 1 || ThreadCount() == 1 || (team != nullptr && Loop::running != nullptr)) {
    for (std::int64_t i = 0; i < count; ++i) {
      CheckInterrupt();
      body(i);
    }
    return;
  }
  Loop loop(count, body);
  if (team == nullptr) {
    Pool::Get().Run(loop);
  } else {
    team(static_cast<int>(std::min<std::int64_t>(ThreadCount(), count)), [&] { loop.Work(); });
  }
  loop.Rethrow();
}

void ParallelRanges(std::int64_t count, std::int64_t grain,
                    const std::function<void(std::int64_t, std::int64_t)>& body) {
  ParallelFor((count + grain - 1) / grain,
              [&](std::int64_t i) { body(i * grain, std::min(count, (i + 1) * grain)); });
}

void ParallelShares(std::int64_t count,
                    const std::function<void(int, std::int64_t, std::int64_t)>& body) {
  const std::int64_t shares = std::min<std::int64_t>(ThreadCount(), count);
  ParallelFor(shares, [&](std::int64_t s) {
    body(static_cast<int>(s), count * s / shares, count * (s + 1) / shares);
  });
}

}  // namespace condop
