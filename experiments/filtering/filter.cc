// Our ensemble filter on Lorenz-63, beside a tuned Kalman filter and a tuned particle filter.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "estimator/filter.h"
#include "experiments/filtering/methods.h"
#include "experiments/filtering/two_modes.h"
#include "io/json.h"
#include "io/plot/figure.h"
#include "io/terminal/program.h"
#include "io/terminal/text_table.h"

namespace condop::experiments {
namespace {

using Style = plot::Series::Style;

struct Settings {
  std::vector<int> members = {100, 250};
  int cycles = 1000;
  int runs = 1;
  std::uint64_t seed = 0;
};

struct Result {
  Method method;
  int members;
  Eigen::ArrayXd errors;  // Of each run.
  int lost = 0;
  double milliseconds = 0;
  Tracks first;

  [[nodiscard]] double StandardError() const {
    const auto runs = static_cast<double>(errors.size());
    return std::sqrt((errors - errors.mean()).square().mean() / (runs - 1));
  }
};

std::vector<Result> Compare(const Settings& s) {
  std::vector<Result> results;
  for (const int members : s.members) {
    for (const Method& method :
         {OurFilter(), TunedKalman(members, s.cycles), TunedParticles(members, s.cycles)}) {
      Result result{method, members, Eigen::ArrayXd(s.runs)};
      for (int run = 0; run < s.runs; ++run) {
        Tracks tracks = RunLorenz(method.make(), members, s.cycles, s.seed + run);
        result.errors[run] = tracks.Errors().mean();
        result.lost += tracks.Lost() ? 1 : 0;
        result.milliseconds += 1000 * tracks.seconds / s.runs;
        if (run == 0) result.first = std::move(tracks);
      }
      results.push_back(std::move(result));
    }
  }
  return results;
}

std::string Text(const std::vector<Result>& results, const std::vector<Posterior>& posteriors) {
  std::vector<std::vector<std::string>> lines = {
      {"method", "members", "error", "standard error", "runs lost", "ms a cycle", "tuning"}};
  for (const Result& r : results) {
    lines.push_back(
        {r.method.name, fmt::to_string(r.members), fmt::format("{:.3f}", r.errors.mean()),
         r.errors.size() > 1 ? fmt::format("{:.3f}", r.StandardError()) : "",
         fmt::to_string(r.lost), fmt::format("{:.2f}", r.milliseconds), r.method.settings});
  }
  std::string text =
      io::AlignColumns(lines) +
      "\nAfter an observation of |x|, the Wasserstein distance from the posterior:\n";
  for (const Posterior& p : posteriors) text += fmt::format("{:8}{:.3f}\n", p.method, p.distance);
  return text;
}

std::string Json(const std::vector<Result>& results) {
  io::Json rows = io::Json::array();
  for (const Result& r : results) {
    rows.push_back({{"method", r.method.name},
                    {"members", r.members},
                    {"rmse", r.errors.mean()},
                    {"runs_lost", r.lost},
                    {"milliseconds", r.milliseconds}});
  }
  return io::DumpJson(rows, 1) + "\n";
}

plot::Panel TrackPanel(const Result& ours) {
  const Tracks& tracks = ours.first;
  const Eigen::Index shown = std::min<Eigen::Index>(100, tracks.truth.rows());
  const auto track = [&](const Eigen::MatrixX3d& values) {
    std::vector<plot::Point> points;
    for (Eigen::Index i = 0; i < shown; ++i)
      points.push_back({kCycleTime * static_cast<double>(i), values(i, 0)});
    return points;
  };
  return {fmt::format("Lorenz-63, with {} members", ours.members),
          {"time", 0, kCycleTime * static_cast<double>(shown)},
          {"x", -25, 25},
          {},
          {{Style::kDots, track(tracks.observed), {0x777777}, 1.4, "observed"},
           {Style::kLine, track(tracks.estimate), plot::Palette(0), 1.8, "condop"},
           {Style::kDashed, track(tracks.truth), {}, 0.8, "truth"}}};
}

plot::Panel ErrorPanel(const std::vector<Result>& results) {
  constexpr std::size_t kMethods = 3;
  plot::Panel panel{"Error by ensemble size", {"members", -0.3}, {"root mean square error", 0, 0}};
  for (std::size_t m = 0; m < kMethods; ++m) {
    plot::Series line{Style::kLine, {}, plot::Palette(m), 1.4, results[m].method.name};
    for (std::size_t k = m; k < results.size(); k += kMethods) {
      if (m == 0) panel.x.names.push_back(fmt::to_string(results[k].members));
      line.points.push_back({static_cast<double>(line.points.size()), results[k].errors.mean()});
      panel.y.upper = std::max(panel.y.upper, 1.1 * line.points.back().y);
    }
    panel.series.insert(panel.series.end(), {line, {Style::kDots, line.points, line.colour, 3}});
  }
  panel.x.upper = static_cast<double>(panel.x.names.size()) - 0.7;
  return panel;
}

plot::Panel ModesPanel(const std::vector<Posterior>& posteriors) {
  plot::Panel panel{"After |x| is observed as 2.5", {"x", -6, 6}, {"y", -2, 7}};
  const std::array<plot::Colour, 3> colours = {
      {{0x999999, 0.5}, plot::Palette(0), plot::Palette(1)}};
  for (const std::size_t k : {0, 2, 1}) {
    plot::Series& dots = panel.series.emplace_back(
        plot::Series{Style::kDots, {}, colours[k], 1.4, posteriors[k].method});
    for (const auto member : posteriors[k].members.rowwise())
      dots.points.push_back({member[0], member[1]});
  }
  return panel;
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop;
  using namespace condop::experiments;
  CLI::App app("Filters Lorenz-63, beside a tuned EnKF and a tuned particle filter.", "filter");
  Settings s;
  std::string figure;
  bool json = false;
  app.add_option("--members", s.members, "The ensembles' sizes")
      ->check(CLI::Range(estimator::kMinMembers, estimator::kMaxMembers))
      ->capture_default_str();
  app.add_option("--cycles", s.cycles)->check(CLI::Range(1, 1'000'000))->capture_default_str();
  app.add_option("--runs", s.runs, "On consecutive seeds")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_option("--seed", s.seed)->capture_default_str();
  app.add_option("--plot", figure, "Draw a figure: .png or .svg");
  app.add_flag("--json", json, "Print a list of rows");
  return io::RunProgram(app, argc, argv, [&] {
    if (!figure.empty()) plot::CheckFigureName(figure);
    const auto results = Compare(s);
    const auto posteriors = TwoModes(s.members.back(), s.seed);
    fmt::print("{}", json ? Json(results) : Text(results, posteriors));
    if (!figure.empty())
      plot::WriteFigure(figure,
                        {TrackPanel(results[0]), ErrorPanel(results), ModesPanel(posteriors)});
    return 0;
  });
}
