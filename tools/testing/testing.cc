#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include "tools/testing/testing.h"

#include <cstdlib>

namespace condop::testing {

doctest::Approx Near(double expected, double tolerance) {
  // Approx accepts epsilon * (scale + magnitude), which a huge scale makes absolute.
  constexpr double kScale = 1e100;
  return doctest::Approx(expected).epsilon(tolerance / kScale).scale(kScale);
}

std::filesystem::path ScratchPath(std::string_view name) {
  const char* folder = std::getenv("TEST_TMPDIR");
  if (folder == nullptr) throw std::logic_error("run this test with tools/bazel test");
  return std::filesystem::path(folder) / name;
}

}  // namespace condop::testing
