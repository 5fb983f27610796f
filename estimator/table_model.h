// p(target | givens) for a table with named columns. The command line and the Python package are
// fronts over this class, and it holds every rule about a table: how names, levels and dates are
// matched, what is missing, each row's status, and what is saved.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "estimator/answer.h"
#include "estimator/diagnostics.h"
#include "estimator/fit_options.h"
#include "estimator/queries.h"
#include "estimator/tables/fit_file.h"
#include "estimator/tables/rows.h"

namespace condop::estimator {

inline constexpr std::size_t kMaxDraws = 1'000'000'000;

// The rows of another table, in the model's terms.
struct NewRows {
  Queries given;
  std::optional<std::vector<double>> target;  // If the table has that column.
  table::Notes notes;
};

// Immutable, cheap to copy, and safe to share between threads. Bad input is refused with
// std::invalid_argument.
class TableModel {
 public:
  // Rows that lack the target, the weight or every given are left out. The model keeps the rest,
  // for bands, Check and figures. Work of over three seconds shows its progress on standard error.
  [[nodiscard]] static TableModel Fit(table::Frame frame, const FitOptions& options);
  // From rows that are already typed. Of the options' names, it matters only whether the exposure's
  // is empty.
  [[nodiscard]] static TableModel Fit(TrainingTable table, const FitOptions& options);

  // A saved fit has no rows, and gives the same answers bit for bit on the same machine.
  void Save(const std::filesystem::path& path) const;
  [[nodiscard]] std::string Encode() const;
  [[nodiscard]] static TableModel Load(const std::filesystem::path& path);
  [[nodiscard]] static TableModel Parse(std::string_view bytes);
  [[nodiscard]] SavedFit Saved() const;
  [[nodiscard]] static TableModel From(SavedFit fit);
  // Whether the file starts as a saved fit does. A pipe is not looked into.
  [[nodiscard]] static bool IsSaved(const std::filesystem::path& path);

  // Finds the givens by name, and the target if it is there. `more` adds to the fit's spelling.
  [[nodiscard]] NewRows Read(table::Frame frame, const table::Spelling& more = {}) const;

  [[nodiscard]] Status StatusAt(const Point& given) const;
  // With a `confidence`, answers have bands. The first of those takes as long as about 32 fits.
  [[nodiscard]] Answer At(const Point& given, std::optional<double> confidence = {}) const;
  // Calls visit(answer, rows) from several threads, with each row once. Equal rows share a call.
  void ForEachAnswer(
      const Queries& queries, std::optional<double> confidence,
      const std::function<void(const Answer&, std::span<const std::size_t>)>& visit) const;

  // Of thousands of distinct queries, means and quantiles may come from interpolation.h. They then
  // differ from At's by under 0.1% of the central 90% interval, or of the mean's distance from it.
  [[nodiscard]] std::vector<double> Means(const Queries& queries) const;
  // Both are [row, k], with k running fastest. A missing row gets NaN, and uses no random number.
  [[nodiscard]] std::vector<double> Quantiles(const Queries& queries,
                                              std::span<const double> levels) const;
  [[nodiscard]] std::vector<double> Sample(const Queries& queries, std::size_t count,
                                           Random& random) const;

  // The mean of Answer::LogLikelihood over the frame's complete rows, weighted if it has the column
  // `weights`.
  [[nodiscard]] double Score(table::Frame frame, const std::string& weights,
                             table::Notes& notes) const;
  // By cross-validation, or on the rows of `test`. There `split` decides only the standard errors.
  [[nodiscard]] Diagnostics Check(HoldOut split = HoldOut::kAuto) const;
  [[nodiscard]] Diagnostics Check(table::Frame test, const std::string& weights,
                                  table::Notes& notes, HoldOut split = HoldOut::kAuto) const;

  [[nodiscard]] const table::Schema& schema() const { return facts().schema; }
  [[nodiscard]] const TableFacts& facts() const;
  [[nodiscard]] const ConditionalDensity& density() const;
  // Null for a saved fit.
  [[nodiscard]] const Samples* rows() const;
  // What the fit assumed or left out. They are not saved.
  [[nodiscard]] const table::Notes& notes() const;
  // Of the operator that made the fit.
  [[nodiscard]] std::string OperatorSha256() const;

 private:
  struct State;

  explicit TableModel(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  [[nodiscard]] static TableModel FitRows(TrainingTable table, const FitOptions& options,
                                          table::Notes notes);

  std::shared_ptr<const State> state_;
};

}  // namespace condop::estimator
