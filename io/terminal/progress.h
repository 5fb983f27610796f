// A progress bar with the time remaining, on standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

namespace indicators {
class ProgressBar;
}

namespace condop::io {

// Redraws in place on a terminal. In a log it adds a line at most every 30 seconds.
class Progress {
 public:
  // `done` is the work finished before this run, which does not count towards the speed.
  Progress(std::int64_t total, std::int64_t done);
  ~Progress();

  void Update(std::int64_t done, const std::string& note);

 private:
  using Clock = std::chrono::steady_clock;

  std::int64_t total_;
  std::int64_t first_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

}  // namespace condop::io
