#include "estimator/pretrained.h"

#include <algorithm>
#include <boost/hash2/sha2.hpp>

#include "base/error.h"
#include "base/parallel.h"
#include "io/file.h"
#include "neural/kernels/runtime.h"

namespace condop::embedded {
std::string_view ShippedModel();
std::string_view ShippedModelOfTwo();
}  // namespace condop::embedded

namespace condop::estimator {
namespace {

using std::int64_t;

// The operator's answer with the axes in the bits of `flip` reversed, and then reversed back.
Eigen::ArrayXXf Reflected(const kernels::Runtime& runtime, const io::FloatArray& input,
                          int64_t flip) {
  const int64_t targets = input.shape[0];
  const int64_t first = input.shape[1];
  const int64_t second = input.shape.size() == 4 ? input.shape[2] : 1;
  const int64_t channels = input.shape.back();
  const auto for_cells = [&](const auto& visit) {
    const auto at = [&](int bit, int64_t i, int64_t size) {
      return (flip & bit) == 0 ? i : size - 1 - i;
    };
    for (int64_t i = 0; i < targets; ++i) {
      for (int64_t j = 0; j < first; ++j) {
        const int64_t line = at(1, i, targets) * first + at(2, j, first);
        for (int64_t k = 0; k < second; ++k)
          visit(i, j * second + k, line * second + at(4, k, second));
      }
    }
  };

  io::FloatArray batch{input.shape, std::vector<float>(input.values.size())};
  batch.shape.insert(batch.shape.begin(), 1);
  for_cells([&](int64_t i, int64_t j, int64_t flipped) {
    std::copy_n(&input.values[(i * first * second + j) * channels], channels,
                &batch.values[flipped * channels]);
  });
  const io::FloatArray output = runtime.Apply(batch);
  Eigen::ArrayXXf answer(targets, first * second);
  for_cells([&](int64_t i, int64_t j, int64_t flipped) {
    answer(i, j) = output.values[flipped] + batch.values[flipped * channels];
  });
  return answer;
}

// One at a time, since fresh memory for all of them would cost a short run more than the copying.
Eigen::ArrayXXf OverReflections(const kernels::Runtime& runtime, const io::FloatArray& input,
                                bool averaged) {
  std::vector<Eigen::ArrayXXf> answers(averaged ? 1 << (input.shape.size() - 1) : 1);
  ParallelFor(std::ssize(answers),
              [&](int64_t flip) { answers[flip] = Reflected(runtime, input, flip); });
  for (std::size_t flip = 1; flip < answers.size(); ++flip) answers[0] += answers[flip];
  return answers[0] / static_cast<float>(answers.size());
}

// A layer on cosine modes commutes with reflections, so only the coordinates among its inputs tell
// the operator left from right. Holding them at the centre gives in one pass what the average over
// all reflections gives to first order.
void CentreCoordinates(kernels::Model& model) {
  const auto axes = std::ssize(model.architecture.modes);
  for (const std::string mlp : {"lifting", "projection"}) {
    const std::string first = model.weights.contains(mlp + ".hidden.bias") ? mlp + ".hidden" : mlp;
    io::FloatArray& weight = model.weights.at(first + ".weight");
    auto coordinates = Eigen::ArrayXXf::Map(weight.values.data(), weight.shape[1], weight.shape[0])
                           .rightCols(axes);
    Eigen::ArrayXf::Map(model.weights.at(first + ".bias").values.data(), weight.shape[1]) +=
        coordinates.rowwise().sum() / 2;
    coordinates.setZero();
  }
}

}  // namespace

struct Pretrained::State {
  // `file` is held by `owner`, or else is built into the program.
  static std::shared_ptr<const State> Of(std::string_view file,
                                         std::shared_ptr<const std::string> owner = {}) {
    kernels::Model model = kernels::ParseModel(file, kernels::InputKind::kSamples);
    const FeatureSpec spec = FeatureSpecOf(model);
    // A user's model may have another basis, or lean on the coordinates.
    const bool symmetric = owner == nullptr;
    if (symmetric) CentreCoordinates(model);
    return std::make_shared<State>(State{
        std::move(owner), file, {model.architecture, std::move(model.weights)}, spec, symmetric});
  }

  std::shared_ptr<const std::string> owner;
  std::string_view bytes;
  kernels::Runtime runtime;
  FeatureSpec spec;
  bool symmetric;  // Whether the runtime commutes with reflections.
};

Pretrained::Pretrained(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  state_ = State::Of(*owner, owner);
}

const Pretrained& Pretrained::Shipped(int givens) {
  RequireWithin("the number of given columns", givens, 1, kMaxGridGivens);
  if (givens == 2) {
    static const Pretrained of_two{State::Of(embedded::ShippedModelOfTwo())};
    return of_two;
  }
  static const Pretrained shipped{State::Of(embedded::ShippedModel())};
  return shipped;
}

Pretrained Pretrained::Load(const std::filesystem::path& path) {
  std::string bytes = io::ReadFile(path);
  return WithContext(io::DisplayName(path), [&] { return Pretrained(std::move(bytes)); });
}

FeatureSpec Pretrained::feature_spec() const {
  FeatureSpec spec = state_->spec;
  if (quick_) spec.pieces = 2 * spec.target_cells;
  return spec;
}

std::string_view Pretrained::bytes() const { return state_->bytes; }

Eigen::ArrayXXf Pretrained::Coefficients(const BinnedSamples& binned) const {
  const auto apply = [&](const BinnedSamples& counts) {
    return OverReflections(state_->runtime, OperatorInput(counts, feature_spec()),
                           !quick_ && !state_->symmetric);
  };
  Eigen::ArrayXXf coefficients = apply(binned);
  if (!quick_ && feature_spec().givens == 2) {
    const int64_t cells = binned.second_cells();
    std::vector<int64_t> swap(cells * cells);
    for (int64_t j = 0; j < std::ssize(swap); ++j) swap[j] = j % cells * cells + j / cells;
    const Eigen::ArrayXXf other = apply({binned.target,
                                         {binned.given[1], binned.given[0]},
                                         binned.counts(Eigen::placeholders::all, swap)});
    coefficients = (coefficients + other(Eigen::placeholders::all, swap)) / 2;
  }
  Require(coefficients.allFinite(), "the model's output is not finite");
  return coefficients;
}

Pretrained Pretrained::Quick() const {
  Pretrained copy = *this;
  copy.quick_ = true;
  return copy;
}

std::string Pretrained::Hash() const {
  boost::hash2::sha2_256 hash;
  hash.update(state_->bytes.data(), state_->bytes.size());
  return to_string(hash.result());
}

std::string_view InstructionSet() { return kernels::BestSimd().name; }

}  // namespace condop::estimator
