// How well a joint model foretells rows that it has not seen. Under a right model, the factors'
// probability integral transforms u_k are independent and uniform (Rosenblatt, 1952). So with
//
//   R^2 = sum_k Phi^-1(u_k)^2,
//
// the region R^2 <= chi^2_D(p) holds the share p of the rows.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "estimator/joint_model.h"
#include "io/json.h"

namespace condop::estimator {

struct JointDiagnostics {
  Estimate log_score;  // The mean negative log-likelihood of all the targets.
  std::array<Comparison, kCoverageLevels.size()> coverage;
  std::vector<Diagnostics> marginals;  // Of each target alone.

  [[nodiscard]] bool Passed() const;
};

// By cross-validation, which takes about ten fits. There are at least two targets.
[[nodiscard]] JointDiagnostics CheckJoint(const JointModel& model, HoldOut split = HoldOut::kAuto);
// On the rows of `test`, as TableModel::Check.
[[nodiscard]] JointDiagnostics CheckJoint(const JointModel& model, const table::Frame& test,
                                          const std::string& weights, table::Notes& notes,
                                          HoldOut split = HoldOut::kAuto);

// The mean of LogLikelihoods, as TableModel::Score.
[[nodiscard]] double ScoreJoint(const JointModel& model, table::Frame frame,
                                const std::string& weights, table::Notes& notes);

// A sentence.
[[nodiscard]] std::string Verdict(const JointModel& model, const JointDiagnostics& result);

// docs/guide/several-targets.md describes the keys.
[[nodiscard]] io::Json CheckReport(const JointModel& model, const JointDiagnostics& result);

}  // namespace condop::estimator
