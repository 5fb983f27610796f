#include "base/parallel.h"
#include "io/terminal/program.h"
#include "neural/compute.h"
#include "verification/graph_paper/graph_statements.h"
#include "verification/harness/report_options.h"

namespace condop::verification {
namespace {

std::vector<Result> CheckPaper(const ReportOptions& options) {
  neural::TuneProcess();
  const std::uint64_t seed = options.Seed();
  std::vector<Claim> claims;
  for (const auto& list : {TransportClaims(), RegulariserClaims(), AttentionClaims()})
    claims.insert(claims.end(), list.begin(), list.end());
  const std::vector<Limit> limits = RegulariserLimits();
  std::vector<Result> results(claims.size() + limits.size());
  ParallelFor(std::ssize(results), [&](std::size_t i) {
    results[i] = i < claims.size() ? Check(claims[i], options.quick ? 50 : 1000, seed)
                                   : Check(limits[i - claims.size()]);
  });
  return results;
}

}  // namespace
}  // namespace condop::verification

int main(int argc, char** argv) {
  CLI::App app("Checks the statements of the graph paper.", "graph_measures");
  condop::verification::ReportOptions options;
  options.AddTo(app);
  return condop::io::RunProgram(
      app, argc, argv, [&] { return options.Publish(condop::verification::CheckPaper(options)); });
}
