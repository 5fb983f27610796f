// condop's side of grids.py. Prints one JSON object of seconds.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "benchmarks/timing.h"
#include "densities/gaussian_mixture.h"
#include "densities/holder.h"
#include "io/json.h"
#include "operators/condition.h"

namespace condop {
namespace {

using benchmarks::MedianSeconds;
using densities::Field;
using Eigen::Index;

densities::Domain Square(Index nodes) {
  const densities::Grid axis(densities::Axis::Trapezoid(-6, 6, nodes));
  return {axis, axis};
}

// Every pair, as fast as a plain loop gets on an even grid: one power for each offset, and a
// vectorised maximum over the pairs that share it.
double AllPairs(const Field& f, double alpha) {
  const Index n = f.values.rows();
  const double spacing = f.domain.target.Volume() / static_cast<double>(n - 1);
  double best = 0;
  for (Index b = 0; b < n; ++b) {
    for (Index a = b == 0 ? 1 : 1 - n; a < n; ++a) {
      const Index rows = n - std::abs(a);
      const double rise = (f.values.block(std::max<Index>(a, 0), b, rows, n - b) -
                           f.values.block(std::max<Index>(-a, 0), 0, rows, n - b))
                              .abs()
                              .maxCoeff();
      best = std::max(best, rise / std::pow(spacing * std::hypot(a, b), alpha));
    }
  }
  return best;
}

io::Json Timings() {
  io::Json json;
  Random random{0};
  for (const int parts : {1, 3}) {
    const Field f = Exp(LogJoint(densities::RandomPaperMixture(parts, random), Square(256)));
    for (const double alpha : {1.0, 0.5, 0.1}) {
      double pruned = 0;
      double plain = 0;
      const double ours = MedianSeconds(9, [&] { pruned = HolderSeminorm(f, alpha); });
      const double loop = MedianSeconds(3, [&] { plain = AllPairs(f, alpha); });
      json["holder"].push_back({{"parts", parts},
                                {"alpha", alpha},
                                {"seconds", ours},
                                {"loop_seconds", loop},
                                {"value", pruned},
                                {"loop_value", plain}});
    }
  }
  Field joint{Square(4096), Eigen::ArrayXXd::Random(4096, 4096) + 2};
  // Memory bandwidth varies from second to second, so both sides keep the best of seven rounds.
  const auto best = [](const auto& work) {
    double seconds = MedianSeconds(21, work);
    for (int round = 1; round < 7; ++round) seconds = std::min(seconds, MedianSeconds(21, work));
    return seconds;
  };
  json["kernel"] = best([&] { (void)operators::KernelCondition(joint); });
  json["kernel_in_place"] = best([&] { joint = operators::KernelCondition(std::move(joint)); });
  return json;
}

}  // namespace
}  // namespace condop

int main() { fmt::print("{}\n", condop::io::DumpJson(condop::Timings())); }
