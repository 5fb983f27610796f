#include "cli/output/fit_pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "cli/output/report.h"

namespace condop::cli {
namespace {

constexpr std::size_t kMostSamples = 3000;
constexpr std::size_t kMostPictures = 3;

plot::Scale GivenScale(const io::Column& column) {
  if (column.levels.empty()) return ScaleOf(column.name, column.values);
  return {.label = column.name,
          .lower = -0.5,
          .upper = static_cast<double>(column.levels.size()) - 0.5,
          .names = column.levels};
}

void AddSamples(const Fit& fit, int axis, const estimator::Point& held, Picture& picture) {
  const Data& data = fit.data;
  const auto shown = [&](std::size_t i) {
    return data.given.size() == 1 || fit.Near(i, 1 - axis, held[1 - axis]);
  };
  picture.rows = data.target.values.size();
  Random random{0};
  std::size_t near = 0;
  for (std::size_t i = 0; i < picture.rows; ++i) near += shown(i) ? 1 : 0;
  for (std::size_t i = 0, seen = 0; i < picture.rows; ++i) {
    if (!shown(i) || ++seen * std::min(near, kMostSamples) / near == picture.samples.size())
      continue;
    // A level's rows are spread across its stripe.
    const double jitter = data.options.category[axis] ? random.Uniform(-0.35, 0.35) : 0;
    picture.samples.push_back({data.given[axis].values[i] + jitter, data.target.values[i]});
  }
}

}  // namespace

std::vector<Picture> PicturesOf(const Fit& fit, const std::vector<double>& quantiles,
                                const std::vector<Query>& queries) {
  const Data& data = fit.data;
  const bool two = data.given.size() == 2;
  const int axis = RunningAxis(data);
  const Picture blank{.target = ScaleOf(data.target.name, data.target.values),
                      .given = GivenScale(data.given[axis]),
                      .quantiles = quantiles};
  const auto held_text = [&](const Query& query) {
    return two ? fmt::format(", {} = {}", data.given[1 - axis].name,
                             Plain(query.shown[1 - axis], 6))
               : "";
  };

  std::vector<Picture> pictures;
  for (const Query& query : queries) {
    if (pictures.size() == kMostPictures ||
        std::ranges::count(pictures, held_text(query), &Picture::held) > 0)
      continue;
    Picture& picture = pictures.emplace_back(blank);
    picture.held = held_text(query);
    AddSamples(fit, axis, query.point, picture);
    picture.conditional = [&fit, axis, two, held = query.point,
                           reach = (blank.given.upper - blank.given.lower) / 25](double value) {
      estimator::Point point = held;
      point[axis] = fit.data.options.category[axis] ? std::round(value) : value;
      // A little past the data is drawn too, so that a lone value still shows as a band.
      const bool near = !two && fit.density.given().RowsWithin(value, reach) > 0;
      return near || !fit.density.Extrapolates(point) ? std::optional(fit.density.At(point))
                                                      : std::nullopt;
    };
    for (const Query& slice : queries) {
      const std::string value =
          slice.shown[axis].is_string() ? Plain(slice.shown[axis]) : blank.Label(slice.point[axis]);
      picture.slices.push_back({(two ? blank.given.label + " = " : "") + value + held_text(slice),
                                held_text(slice) == picture.held ? slice.point[axis] : NAN,
                                fit.density.At(slice.point), fit.density.Extrapolates(slice.point),
                                fit.BandAt(slice.point)});
    }
  }
  return pictures;
}

}  // namespace condop::cli
