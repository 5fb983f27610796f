#define DOCTEST_CONFIG_IMPLEMENT
#include "tools/testing/testing.h"

#include <pmmintrin.h>

#include <cstdlib>
#include <optional>

namespace condop::testing {

doctest::Approx Near(double expected, double tolerance) {
  // Approx accepts epsilon * (scale + magnitude), which a huge scale makes absolute.
  constexpr double kScale = 1e100;
  return doctest::Approx(expected).epsilon(tolerance / kScale).scale(kScale);
}

FlushDenormals::FlushDenormals() : before_(_mm_getcsr()) {
  _mm_setcsr(before_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
}

FlushDenormals::~FlushDenormals() { _mm_setcsr(before_); }

std::filesystem::path ScratchPath(std::string_view name) {
  const char* folder = std::getenv("TEST_TMPDIR");
  if (folder == nullptr) throw std::logic_error("run this test with tools/bazel test");
  return std::filesystem::path(folder) / name;
}

}  // namespace condop::testing

int main(int argc, char** argv) {
  std::optional<condop::testing::FlushDenormals> flush;
  if (std::getenv("FLUSH_DENORMALS") != nullptr) flush.emplace();
  return doctest::Context(argc, argv).run();
}
