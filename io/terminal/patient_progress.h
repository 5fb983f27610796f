// The bar of progress.h, for work that may turn out to be short: it appears after three seconds.
#pragma once

#include <functional>
#include <string>

namespace condop::io {

// Call the result with the work done and its total, from any thread. If `done` falls, a new bar
// starts.
[[nodiscard]] std::function<void(int done, int total)> PatientProgress(std::string note);

}  // namespace condop::io
