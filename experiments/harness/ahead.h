// Makes the batches of the coming steps while a GPU runs this one.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "base/parallel.h"

namespace condop::experiments {

// Each thread makes whole batches, so none waits for another's slowest case. About one batch for
// each thread is held at a time.
template <class Batch>
class Ahead {
 public:
  // `make` is called from several threads, for steps below `steps`. Unless `enabled`, it is only
  // called by Take: on the CPU the cores are busy either way.
  Ahead(std::function<Batch(std::int64_t step)> make, std::int64_t steps, bool enabled)
      : make_(std::move(make)), steps_(steps), enabled_(enabled) {}
  Ahead(const Ahead&) = delete;
  Ahead& operator=(const Ahead&) = delete;
  ~Ahead() { Stop(); }

  // Throws what make(step) threw. A step out of order discards the batches made so far.
  [[nodiscard]] Batch Take(std::int64_t step) {
    if (!enabled_ || step >= steps_) return make_(step);
    if (step != wanted_) Start(step);
    std::unique_lock lock(mutex_);
    made_.wait(lock, [&] { return ready_.contains(step); });
    std::future<Batch> batch = std::move(ready_.extract(step).mapped());
    ++wanted_;
    lock.unlock();
    taken_.notify_one();
    return batch.get();
  }

 private:
  void Start(std::int64_t step) {
    Stop();
    ready_.clear();
    stopping_ = false;
    wanted_ = next_ = step;
    // Inside a loop that fills the cores, the loops of `make` start no more threads.
    team_ = std::thread([this] { ParallelFor(ThreadCount(), [this](std::int64_t) { Work(); }); });
  }

  void Stop() {
    if (!team_.joinable()) return;
    std::unique_lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    taken_.notify_all();
    team_.join();
  }

  void Work() {
    std::unique_lock lock(mutex_);
    while (true) {
      taken_.wait(lock, [&] { return stopping_ || next_ < wanted_ + ThreadCount() + 2; });
      if (stopping_ || next_ >= steps_) return;
      const std::int64_t step = next_++;
      lock.unlock();
      std::packaged_task<Batch(std::int64_t)> task(std::cref(make_));
      task(step);
      lock.lock();
      ready_[step] = task.get_future();
      made_.notify_one();
    }
  }

  std::function<Batch(std::int64_t)> make_;
  std::int64_t steps_;
  bool enabled_;
  std::mutex mutex_;
  std::condition_variable made_;
  std::condition_variable taken_;
  std::map<std::int64_t, std::future<Batch>> ready_;
  std::int64_t wanted_ = -1;  // The step that Take expects.
  std::int64_t next_ = 0;     // The first that no thread has begun.
  bool stopping_ = false;
  std::thread team_;
};

}  // namespace condop::experiments
