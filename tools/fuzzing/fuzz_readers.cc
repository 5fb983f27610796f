// libFuzzer's entry point for the reader that $READER names. A refusal is the only failure allowed.

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "io/arrays/npy.h"
#include "io/table.h"
#include "neural/kernels/model_file.h"

namespace condop::fuzzing {
namespace {

std::string AsFile(std::string_view bytes) {
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 ||
      pwrite(descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    std::abort();
  return fmt::format("/proc/self/fd/{}", descriptor);
}

void Read(std::string_view reader, std::string_view bytes) {
  if (reader == "table") {
    io::TableOptions options{.required = {"y"}, .optional = {"x"}, .missing = {"?", "-9"}};
    options.contents["y"] = io::Content::kEither;
    std::vector<io::Column> columns = io::Table(AsFile(bytes), options).TakeColumns();
    io::DropIncomplete(columns);
  } else if (reader == "npy") {
    (void)io::InCOrder(io::ReadNpy(AsFile(bytes)));
  } else {
    (void)kernels::ParseModel(bytes, kernels::InputKind::kSamples);
  }
}

}  // namespace
}  // namespace condop::fuzzing

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const char* const reader = std::getenv("READER");
  if (reader == nullptr) std::abort();
  try {
    condop::fuzzing::Read(reader, {data, size});
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
