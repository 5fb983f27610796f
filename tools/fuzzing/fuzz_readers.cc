// libFuzzer's entry point for the reader that $READER names. A refusal is the only failure allowed.

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "estimator/table_model.h"
#include "io/archive.h"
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

// Whatever loads must answer without a fault.
void Ask(const estimator::TableModel& model) {
  std::vector<estimator::Point> points = model.facts().typical_points;
  points.resize(std::min<std::size_t>(points.size(), 2));
  points.emplace_back(points[0].size(), -1);
  for (const estimator::Point& point : points) {
    const estimator::Answer answer = model.At(point);
    (void)(answer.Mean() + answer.Mode() + answer.Cdf(answer.Quantile(0.3)));
    (void)model.density().state().support.RowsNear(point);
    for (std::size_t a = 0; a < point.size(); ++a) (void)model.schema().given[a].Show(point[a]);
  }
}

void Read(std::string_view reader, std::string_view bytes) {
  if (reader == "table") {
    io::TableOptions options{.required = {"y"}, .optional = {"x"}, .missing = {"?", "-9"}};
    options.contents["y"] = io::Content::kEither;
    std::vector<io::Column> columns = io::Table(AsFile(bytes), options).TakeColumns();
    io::DropIncomplete(columns);
  } else if (reader == "npy") {
    (void)io::InCOrder(io::ReadNpy(AsFile(bytes)));
  } else if (reader == "fit") {
    // Past the checksum too, which no mutation would get by.
    Ask(estimator::TableModel::Parse(
        bytes.starts_with(estimator::kFitMagic)
            ? bytes
            : io::Seal(estimator::kFitMagic, {estimator::kFitFormatVersion, std::string(bytes)})));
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
