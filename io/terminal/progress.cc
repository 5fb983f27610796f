#include "io/terminal/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdint>
#include <indicators/progress_bar.hpp>
#include <iostream>

namespace condop::io {

using namespace std::chrono_literals;

Progress::Progress(std::int64_t total, std::int64_t done) : total_(total), first_(done) {
  if (isatty(STDERR_FILENO) == 0) return;
  namespace option = indicators::option;
  bar_ = std::make_unique<indicators::ProgressBar>(option::BarWidth{20}, option::MaxProgress{total},
                                                   option::Stream{std::cerr});
}

Progress::~Progress() = default;

void Progress::Update(std::int64_t done, const std::string& note) {
  const Clock::time_point now = Clock::now();
  if (done <= first_ || (done < total_ && now - drawn_ < (bar_ ? 200ms : 30s))) return;
  drawn_ = now;
  const std::int64_t left = (now - start_) / (done - first_) * (total_ - done) / 1s;
  const std::string text = fmt::format("{}/{}, {}:{:02}:{:02} left, {}", done, total_, left / 3600,
                                       left / 60 % 60, left % 60, note);
  if (bar_) {
    bar_->set_option(indicators::option::PostfixText{text});
    bar_->set_progress(done);
  } else {
    std::cerr << text << '\n';
  }
}

}  // namespace condop::io
