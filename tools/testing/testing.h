// The one header that tests include for doctest. Include it after LibTorch's headers.
#pragma once

// LibTorch defines a CHECK of its own.
#undef CHECK

#include <doctest/doctest.h>

#include <filesystem>
#include <stdexcept>
#include <string_view>

// Passes if `expression` throws std::invalid_argument with `text` in its message.
#define CHECK_REFUSES(expression, text) \
  CHECK_THROWS_WITH_AS((void)(expression), doctest::Contains(text), std::invalid_argument)

namespace condop::testing {

// Matches numbers within an absolute `tolerance` of `expected`.
[[nodiscard]] doctest::Approx Near(double expected, double tolerance);

// While it lives, this thread treats denormal numbers as zero, as PyTorch can be told to.
// With FLUSH_DENORMALS set, a whole test program runs so.
class FlushDenormals {
 public:
  FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals();

 private:
  unsigned before_;
};

// A path in a folder that Bazel empties for each run.
[[nodiscard]] std::filesystem::path ScratchPath(std::string_view name);

}  // namespace condop::testing
