// A trained operator for samples: the one inside the program, or one from a file.
#pragma once

#include <Eigen/Core>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "estimator/features/feature_spec.h"

namespace condop::estimator {

// Immutable, cheap to copy, and safe to share between threads.
class Pretrained {
 public:
  [[nodiscard]] static const Pretrained& Shipped(int givens = 1);
  // Both refuse a model that was not trained on samples.
  explicit Pretrained(std::string bytes);
  [[nodiscard]] static Pretrained Load(const std::filesystem::path& path);

  [[nodiscard]] FeatureSpec feature_spec() const;
  // The model file.
  [[nodiscard]] std::string_view bytes() const;
  // The spline coefficients of feature_spec.h, averaged over both orders of two givens. They follow
  // reflections of the axes: a shipped operator's by construction, and another's by averaging.
  [[nodiscard]] Eigen::ArrayXXf Coefficients(const BinnedSamples& binned) const;
  // The same operator without any averaging, and with fewer pieces to an answer. It is cheaper and
  // a little worse.
  [[nodiscard]] Pretrained Quick() const;
  // The SHA-256 of the model file, in hexadecimal.
  [[nodiscard]] std::string Hash() const;

 private:
  struct State;

  explicit Pretrained(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
  bool quick_ = false;
};

// The instruction set that the operator runs on here.
[[nodiscard]] std::string_view InstructionSet();

}  // namespace condop::estimator
