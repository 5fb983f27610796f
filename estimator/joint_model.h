// p(x_1, ..., x_D | y) for several targets of a table, by the chain rule:
//
//   p(x | y) = p(x_1 | y) p(x_2 | x_1, y) ... p(x_D | x_1, ..., x_(D-1), y).
//
// Each factor is a TableModel. So is each target's own p(x_k | y), which is fitted apart.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "estimator/table_model.h"

namespace condop::estimator {

inline constexpr int kMaxTargets = 20;

struct JointOptions {
  struct Target {
    std::string name;
    operators::Interval bounds = kWholeLine;
  };

  std::vector<Target> targets;
  FitOptions shared;  // But for its target and bounds. An exposure or a model needs one target.

  // Those that a frame must have.
  [[nodiscard]] std::vector<std::string> Columns() const;
};

// The rows of another table, in the model's terms.
struct JointRows {
  Queries given;
  std::optional<Queries> targets;  // If the table has them all.
  table::Notes notes;
};

// Immutable, cheap to copy, and safe to share between threads. With one target it is that target's
// TableModel. Bad input is refused with std::invalid_argument.
class JointModel {
 public:
  explicit JointModel(TableModel only);

  // Rows that lack a target, the weight or every given are left out.
  [[nodiscard]] static JointModel Fit(table::Frame frame, const JointOptions& options);
  // From typed rows, whose last givens are the targets after the first.
  [[nodiscard]] static JointModel Fit(TrainingTable table, const JointOptions& options);

  // These read and write the files of TableModel too.
  void Save(const std::filesystem::path& path) const;
  [[nodiscard]] std::string Encode() const;
  [[nodiscard]] static JointModel Load(const std::filesystem::path& path);
  [[nodiscard]] static JointModel Parse(std::string_view bytes);

  [[nodiscard]] JointRows Read(table::Frame frame, const table::Spelling& more = {}) const;

  // [row, draw, target]. A missing row gets NaN, and uses no random number.
  [[nodiscard]] std::vector<double> Sample(const Queries& given, std::size_t count,
                                           Random& random) const;
  // For each row, the sum over the factors of Answer::LogLikelihood.
  [[nodiscard]] std::vector<double> LogLikelihoods(const Queries& given,
                                                   const Queries& targets) const;
  // Calls visit(k, row, p(x_k | the row's givens and earlier targets)) from several threads. Each k
  // is done before the next reads `targets`.
  void ForEachFactor(const Queries& given, const Queries& targets,
                     const std::function<void(int, std::size_t, const Answer&)>& visit) const;

  // p(x_k | y). The first call for a later target takes about as long as the fit.
  [[nodiscard]] const TableModel& Marginal(int target) const;

  [[nodiscard]] int size() const { return static_cast<int>(factors().size()); }
  [[nodiscard]] std::vector<std::string> TargetNames() const;
  [[nodiscard]] std::span<const TableModel> factors() const;
  // It knows the givens: their schema, status and typical points.
  [[nodiscard]] const TableModel& first() const { return factors().front(); }
  // What the fit assumed or left out. They are not saved.
  [[nodiscard]] const table::Notes& notes() const;

  struct Training {
    TrainingTable table;
    JointOptions options;
  };
  // Null for a saved fit, and for one target.
  [[nodiscard]] const Training* training() const;

 private:
  struct State;

  explicit JointModel(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  [[nodiscard]] static JointModel FitRows(TrainingTable table, const JointOptions& options,
                                          table::Notes notes);

  std::shared_ptr<const State> state_;
};

}  // namespace condop::estimator
