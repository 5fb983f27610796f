#include "base/error.h"
#include "base/parallel.h"
#include "densities/joint_file.h"
#include "io/terminal/option_values.h"
#include "io/terminal/program.h"
#include "verification/conditioning_paper/limit_statements.h"
#include "verification/conditioning_paper/statements.h"
#include "verification/conditioning_paper/user_pair.h"
#include "verification/harness/report_options.h"

namespace condop::verification {
namespace {

constexpr Eigen::Index kMaxPairNodes = 1 << 21;

struct Arguments : ReportOptions {
  std::string p;
  std::string q;
  std::vector<std::string> target_ranges;
  std::vector<std::string> given_ranges;
  std::vector<std::string> box;
  int target_axis = 0;
  double alpha = 1;
};

std::vector<Result> CheckPaper(const Arguments& arguments) {
  const std::uint64_t seed = arguments.Seed();
  const Effort effort = arguments.quick ? kQuickEffort : Effort{};
  const std::vector<Case> sweep = Sweep(effort.sweep, seed);
  const std::vector<Inequality> inequalities = Inequalities();
  std::vector<Limit> limits = ContinuityLimits();
  limits.append_range(MollifierLimits());
  limits.push_back(WholeSpaceLimit());

  std::vector<std::optional<Result>> found(inequalities.size() + limits.size());
  ParallelFor(std::ssize(found), [&](std::size_t i) {
    found[i] = i < inequalities.size() ? Check(inequalities[i], sweep, effort, seed)
                                       : Check(limits[i - inequalities.size()]);
  });
  std::vector<Result> results;
  for (auto& result : found) results.push_back(std::move(*result));
  return results;
}

std::vector<std::pair<double, double>> Ranges(std::string_view option,
                                              const std::vector<std::string>& texts) {
  std::vector<std::pair<double, double>> ranges;
  for (const std::string& text : texts) ranges.push_back(io::Range(option, text));
  return ranges;
}

PairReport CheckFiles(const Arguments& arguments) {
  Require(arguments.alpha > 0 && arguments.alpha <= 1, "--alpha must be in (0, 1], not {}",
          arguments.alpha);
  const densities::FileLayout layout{Ranges("--target-range", arguments.target_ranges),
                                     Ranges("--given-range", arguments.given_ranges),
                                     arguments.target_axis == 0};
  const auto read = [&](const std::string& path) {
    densities::Field f = densities::ReadField(path, layout);
    Require(f.values.size() <= kMaxPairNodes, "{} has {} values; the limit is {}", path,
            f.values.size(), kMaxPairNodes);
    Require(f.values.allFinite() && (f.values >= 0).all(),
            "{} holds a negative value, an infinity or NaN", path);
    return f;
  };
  const densities::Field p = read(arguments.p);
  const densities::Field q = read(arguments.q);
  Require(p.domain == q.domain, "{} and {} have different shapes", arguments.p, arguments.q);

  std::optional<densities::Box> box;
  if (const auto ranges = Ranges("--box", arguments.box); !ranges.empty()) {
    box = {Eigen::VectorXd(ranges.size()), Eigen::VectorXd(ranges.size())};
    for (Eigen::Index a = 0; a < box->lower.size(); ++a)
      std::tie(box->lower[a], box->upper[a]) = ranges[a];
  }
  return CheckPair(p, q, arguments.alpha, box);
}

int Main(int argc, char** argv) {
  CLI::App app("Checks the conditioning paper's statements, or its bounds on your own pair.",
               "bounds");
  Arguments a;
  a.AddTo(app);
  CLI::Option* p = app.add_option("--p", a.p, "A joint density, on nodes that include both ends")
                       ->type_name("A.npy");
  p->needs(app.add_option("--q", a.q, "Another, of the same shape")->type_name("B.npy")->needs(p));
  const auto ranges = [&](const char* name, std::vector<std::string>& texts, const char* help) {
    return app.add_option(name, texts, help)->type_name("LO,HI")->allow_extra_args(false)->needs(p);
  };
  p->needs(ranges("--target-range", a.target_ranges, "Once for each axis of the target"));
  p->needs(ranges("--given-range", a.given_ranges, "Once for each axis of the given"));
  ranges("--box", a.box, "The B of Lemma 4.3, once for each axis of the given; default all");
  app.add_option("--target-axis", a.target_axis, "0, the default, if the target's axes come first")
      ->check(CLI::IsMember({0, 1}))
      ->needs(p);
  app.add_option("--alpha", a.alpha, "The Hoelder exponent; default 1")->needs(p);

  return io::RunProgram(app, argc, argv, [&] {
    const PairReport report = *p ? CheckFiles(a) : PairReport{"", CheckPaper(a)};
    return a.Publish(report.results, report.heading);
  });
}

}  // namespace
}  // namespace condop::verification

int main(int argc, char** argv) { return condop::verification::Main(argc, argv); }
