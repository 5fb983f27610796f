#include "verification/harness/report_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "io/terminal/option_values.h"

namespace condop::verification {

void ReportOptions::AddTo(CLI::App& app) {
  app.add_flag("--json", json, "Print the full report as JSON");
  app.add_option("--plot", plot, "Draw the figures into this folder")->type_name("DIR");
  app.add_option("--seed", seed, "Changes the random inputs")->type_name("S");
  app.add_flag("--quick", quick, "Try fewer inputs");
}

std::uint64_t ReportOptions::Seed() const {
  return io::WholeNumber("--seed", seed, 0, std::numeric_limits<std::uint64_t>::max());
}

int ReportOptions::Publish(const std::vector<Result>& results, const std::string& heading) const {
  if (!plot.empty()) WriteFigures(plot, results);
  fmt::print(json ? stderr : stdout, "{}", heading);
  fmt::print("{}", json ? io::DumpJson(ToJson(results), 1) + "\n" : Table(results));
  return std::ranges::all_of(results, &Result::Passed) ? 0 : 1;
}

}  // namespace condop::verification
