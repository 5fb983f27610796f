#include "estimator/pretrained.h"

#include <algorithm>
#include <boost/hash2/sha2.hpp>

#include "base/error.h"
#include "estimator/recipe.h"
#include "io/file.h"
#include "neural/kernels/runtime.h"

namespace condop::embedded {
std::string_view ShippedModel();
}

namespace condop::estimator {

struct Pretrained::State {
  std::string bytes;
  kernels::Runtime runtime;
  Recipe recipe;
};

Pretrained::Pretrained(std::string bytes) {
  kernels::Model model = kernels::ParseModel(bytes, kernels::InputKind::kSamples);
  const Recipe recipe = RecipeOf(model);
  state_ = std::make_shared<State>(
      State{std::move(bytes), {model.architecture, std::move(model.weights)}, recipe});
}

const Pretrained& Pretrained::Shipped() {
  static const Pretrained shipped{std::string(embedded::ShippedModel())};
  return shipped;
}

Pretrained Pretrained::Load(const std::filesystem::path& path) {
  std::string bytes = io::ReadFile(path);
  return Naming(io::DisplayName(path), [&] { return Pretrained(std::move(bytes)); });
}

BinnedSamples Pretrained::Bin(std::vector<Sample> samples) const {
  return estimator::Bin(std::move(samples), state_->recipe.target_cells,
                        state_->recipe.given_cells);
}

Eigen::ArrayXXf Pretrained::Coefficients(const BinnedSamples& binned) const {
  constexpr int kFlips = 4;
  const io::FloatArray input = OperatorInput(binned, state_->recipe);
  const std::int64_t targets = input.shape[0];
  const std::int64_t givens = input.shape[1];
  const std::int64_t channels = input.shape[2];
  const auto for_cells = [&](const auto& visit) {
    for (int flip = 0; flip < kFlips; ++flip) {
      for (std::int64_t i = 0; i < targets; ++i) {
        for (std::int64_t j = 0; j < givens; ++j) {
          const std::int64_t row = flip * targets + (flip / 2 == 0 ? i : targets - 1 - i);
          visit(i, j, row * givens + (flip % 2 == 0 ? j : givens - 1 - j));
        }
      }
    }
  };

  io::FloatArray batch{{kFlips, targets, givens, channels},
                       std::vector<float>(kFlips * input.values.size())};
  for_cells([&](std::int64_t i, std::int64_t j, std::int64_t flipped) {
    std::copy_n(&input.values[(i * givens + j) * channels], channels,
                &batch.values[flipped * channels]);
  });
  const io::FloatArray output = state_->runtime.Apply(batch);
  Eigen::ArrayXXf coefficients = Eigen::ArrayXXf::Zero(targets, givens);
  for_cells([&](std::int64_t i, std::int64_t j, std::int64_t flipped) {
    coefficients(i, j) += (output.values[flipped] + batch.values[flipped * channels]) / kFlips;
  });
  Require(coefficients.allFinite(), "the model's output is not finite");
  return coefficients;
}

std::string Pretrained::Hash() const {
  boost::hash2::sha2_256 hash;
  hash.update(state_->bytes.data(), state_->bytes.size());
  return to_string(hash.result());
}

std::string_view InstructionSet() { return kernels::BestSimd().name; }

}  // namespace condop::estimator
