// Bad input is reported by std::invalid_argument, with a message fit to show to the user.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace condop {
namespace internal {
[[noreturn]] void Throw(fmt::string_view message, fmt::format_args arguments);
}  // namespace internal

template <class... Args>
[[noreturn]] void Refuse(fmt::format_string<Args...> message, Args&&... arguments) {
  internal::Throw(message.get(), fmt::make_format_args(arguments...));
}

// State what must hold, so that a NaN fails the condition.
template <class... Args>
void Require(bool condition, fmt::format_string<Args...> message, Args&&... arguments) {
  if (!condition) [[unlikely]] {
    internal::Throw(message.get(), fmt::make_format_args(arguments...));
  }
}

inline void RequireWithin(std::string_view name, std::int64_t value, std::int64_t lowest,
                          std::int64_t highest) {
  Require(value >= lowest && value <= highest, "{} is {}, but must be from {} to {}", name, value,
          lowest, highest);
}

// Returns work(), and puts `source`, such as a file's name, before any refusal, unless it is empty.
template <class Work>
auto WithContext(std::string_view source, const Work& work) {
  try {
    return work();
  } catch (const std::invalid_argument& error) {
    if (source.empty()) throw;
    Refuse("{}: {}", source, error.what());
  }
}

}  // namespace condop
