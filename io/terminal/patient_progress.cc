#include "io/terminal/patient_progress.h"

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>

#include "io/terminal/progress.h"

namespace condop::io {

std::function<void(int, int)> PatientProgress(std::string note) {
  using Clock = std::chrono::steady_clock;
  struct State {
    std::string note;
    std::optional<Clock::time_point> start;
    std::optional<Progress> bar;
    int done = 0;
    std::mutex mutex;
  };
  const auto state = std::make_shared<State>();
  state->note = std::move(note);
  return [state](int done, int total) {
    const std::unique_lock lock(state->mutex, std::try_to_lock);
    if (!lock) return;
    if (!state->start) state->start = Clock::now();
    if (Clock::now() - *state->start < std::chrono::seconds(3)) return;
    if (done < state->done) state->bar.reset();
    if (!state->bar && done < total) state->bar.emplace(total, done);
    if (state->bar) state->bar->Update(state->done = done, state->note);
  };
}

}  // namespace condop::io
