// What a figure of a conditional shows: its density over both axes, quantile curves and some rows.
// The command line and Python only draw it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "estimator/table_model.h"
#include "io/plot/drawing.h"
#include "io/plot/scale.h"

namespace condop::estimator {

struct DensityMap {
  static constexpr int kColumns = 465;
  static constexpr int kRows = 360;

  plot::Scale given;
  plot::Scale target;
  std::string held;  // The value of a second given, as in ", B = 2".
  // Column by column, each from the bottom. NaN where nothing supports an answer. A point mass is a
  // stripe.
  std::vector<double> values;
  plot::Scale
      colour;  // A few sharp columns may pass its end, so that the rest keep their contrast.
  std::vector<double> levels;
  std::vector<std::vector<plot::Point>> curves;  // One for each level.
  std::vector<plot::Point> dots;                 // Up to 3,000 rows, as (given, target).
  std::int64_t rows = 0;                         // In all.

  [[nodiscard]] std::string Title() const;
};

// `conditional` is empty where nothing supports an answer. It is called from several threads.
[[nodiscard]] DensityMap MapConditional(
    const plot::Scale& given, plot::Scale target, std::vector<double> levels,
    const std::function<std::optional<operators::Univariate>(double given)>& conditional);

// Along the given `axis`, with any other at its value in `held`. With two givens the dots are
// the rows near that, and with more there are none.
[[nodiscard]] DensityMap MapModel(const TableModel& model, int axis, const Point& held,
                                  std::vector<double> levels);

// The givens in the order in which figures take them, and each one's median or commonest level.
[[nodiscard]] std::vector<int> RankedGivens(const TableModel& model);
[[nodiscard]] Point CentralPoint(const TableModel& model);

// Up to twelve of many givens, foremost first, each with its permutation importance in nats: the
// rise of the networks' out-of-fold loss when it is shuffled.
[[nodiscard]] std::vector<std::pair<std::string, double>> Importances(const TableModel& model);

// On a logarithmic scale, densities are those of log10 x.
[[nodiscard]] std::string DensityLabel(const plot::Scale& target);

// Whether it takes whole numbers, and so few on this scale that each fills a cell.
[[nodiscard]] bool ShowsEachValue(const operators::Univariate& distribution,
                                  const plot::Scale& scale);

// The continuous part's mean density in each of kRows cells, so that a narrow peak still shows. If
// each value shows, it is the probability of the nearest.
[[nodiscard]] std::vector<double> CellDensities(const operators::Univariate& distribution,
                                                const plot::Scale& scale);

}  // namespace condop::estimator
