#include "neural/kernels/runtime.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "neural/kernels/model_file.h"

namespace condop::kernels {
namespace {

using std::int64_t;

constexpr int64_t kTile = 96;       // Points that pass through the pointwise steps together.
constexpr int64_t kColumns = 1024;  // Columns of a transform that one task takes.

int64_t Count(std::span<const int64_t> shape) {
  return std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

// What all the functions of a batch share.
struct Plan {
  const Architecture& architecture;
  const io::FloatArrays& weights;
  const Simd& simd;
  std::vector<int64_t> grid;
  std::vector<AxisTransform> transforms;
  std::vector<float> coordinates;
};

// One thread's buffers, and the pass of one function through them.
class Pass {
 public:
  explicit Pass(const Plan& plan)
      : plan_(plan),
        points_(Count(plan.grid)),
        width_(plan.architecture.width),
        state_(points_ * width_),
        sum_(points_ * width_) {}

  void Run(const float* input, float* output) {
    Perceptron("lifting", input, state_.data());
    for (int layer = 0; layer < plan_.architecture.layers; ++layer) Layer(layer);
    Perceptron("projection", state_.data(), output);
  }

 private:
  [[nodiscard]] const float* Weight(const std::string& name) const {
    return plan_.weights.at(name).values.data();
  }

  void Perceptron(const std::string& name, const float* in, float* out) const {
    const bool deep = plan_.weights.contains(name + ".hidden.weight");
    const std::string first_name = deep ? name + ".hidden" : name;
    const io::FloatArray& first = plan_.weights.at(first_name + ".weight");
    const io::FloatArray& last = plan_.weights.at(name + ".weight");
    const float* first_bias = Weight(first_name + ".bias");
    const float* last_bias = Weight(name + ".bias");
    const int64_t axes = std::ssize(plan_.grid);
    const int64_t inputs = first.shape[0] - axes;
    const int64_t middle = first.shape[1];
    const int64_t outputs = last.shape[1];

    ParallelRanges(points_, kTile, [&](int64_t begin, int64_t end) {
      const int64_t rows = end - begin;
      std::vector<float> hidden(deep ? rows * middle : 0);
      float* z = deep ? hidden.data() : out + begin * outputs;
      plan_.simd.multiply({rows,
                           middle,
                           inputs,
                           {in + begin * inputs, inputs},
                           {first.values.data(), middle},
                           {z, middle},
                           {first_bias, 0}});
      plan_.simd.multiply({rows,
                           middle,
                           axes,
                           {&plan_.coordinates[begin * axes], axes},
                           {&first.values[inputs * middle], middle},
                           {z, middle},
                           {z, middle}});
      if (!deep) return;
      plan_.simd.gelu(z, nullptr, z, rows * middle);
      plan_.simd.multiply({rows,
                           outputs,
                           middle,
                           {z, middle},
                           {last.values.data(), outputs},
                           {out + begin * outputs, outputs},
                           {last_bias, 0}});
    });
  }

  void Layer(int layer) {
    const std::string name = fmt::format("layer{}", layer);
    const std::vector<AxisGroup> groups = AxisGroups(plan_.architecture);
    for (std::size_t g = 0; g < groups.size(); ++g) {
      Integral(groups[g], Weight(fmt::format("{}.mix{}", name, g)), /*accumulate=*/g > 0);
    }
    const float* weight = Weight(name + ".weight");
    const float* bias = Weight(name + ".bias");
    ParallelRanges(points_, kTile, [&](int64_t begin, int64_t end) {
      float* f = &state_[begin * width_];
      float* z = &sum_[begin * width_];
      const int64_t count = (end - begin) * width_;
      for (float* row = z; row < z + count; row += width_) {
        std::transform(row, row + width_, bias, row, std::plus());
      }
      plan_.simd.multiply(
          {end - begin, width_, width_, {f, width_}, {weight, width_}, {z, width_}, {z, width_}});
      plan_.simd.gelu(z, plan_.architecture.residual ? f : nullptr, f, count);
    });
  }

  // sum_ (+)= sum_m <T_m f, phi_m> phi_m. Each projection moves its modes to the front, so
  // that the rows which one T_m mixes lie together.
  void Integral(const AxisGroup& group, const float* mix, bool accumulate) {
    const int64_t inner = Count(std::span(plan_.grid).subspan(group.last)) * width_;
    const float* from = state_.data();
    int64_t size = points_ * width_;
    for (int a = group.last - 1; a >= group.first; --a) {
      const int64_t points = plan_.grid[a];
      const int64_t modes = plan_.architecture.modes[a];
      const int64_t outer = size / points / inner;
      size = modes * outer * inner;
      float* to = Scratch(size);
      ForSlabs(outer, inner, [&](int64_t o, int64_t column, int64_t columns) {
        plan_.simd.multiply({modes,
                             columns,
                             points,
                             {plan_.transforms[a].project.data(), points},
                             {from + o * points * inner + column, inner},
                             {to + o * inner + column, outer * inner}});
      });
      from = to;
    }

    float* mixed = Scratch(size);
    const int64_t block = size / group.modes;
    ParallelFor(group.modes, [&](int64_t m) {
      plan_.simd.multiply({block / width_,
                           width_,
                           width_,
                           {from + m * block, width_},
                           {mix + m * width_ * width_, width_},
                           {mixed + m * block, width_}});
    });
    from = mixed;

    for (int a = group.first; a < group.last; ++a) {
      const int64_t points = plan_.grid[a];
      const int64_t modes = plan_.architecture.modes[a];
      const int64_t outer = size / modes / inner;
      size = outer * points * inner;
      const bool last = a + 1 == group.last;
      float* to = last ? sum_.data() : Scratch(size);
      ForSlabs(outer, inner, [&](int64_t o, int64_t column, int64_t columns) {
        float* c = to + o * points * inner + column;
        plan_.simd.multiply({points,
                             columns,
                             modes,
                             {plan_.transforms[a].expand.data(), modes},
                             {from + o * inner + column, outer * inner},
                             {c, inner},
                             {last && accumulate ? c : nullptr, inner}});
      });
      from = to;
    }
  }

  template <class Body>
  static void ForSlabs(int64_t outer, int64_t inner, const Body& body) {
    const int64_t parts = (inner + kColumns - 1) / kColumns;
    ParallelFor(outer * parts, [&](int64_t task) {
      const int64_t column = task % parts * kColumns;
      body(task / parts, column, std::min(kColumns, inner - column));
    });
  }

  // Two buffers in turn, so that a step never writes over what it reads.
  float* Scratch(int64_t size) {
    std::swap(scratch_[0], scratch_[1]);
    if (std::ssize(scratch_[0]) < size) scratch_[0].resize(size);
    return scratch_[0].data();
  }

  const Plan& plan_;
  int64_t points_;
  int64_t width_;
  std::vector<float> state_;
  std::vector<float> sum_;
  std::array<std::vector<float>, 2> scratch_;
};

}  // namespace

io::FloatArray Apply(const Architecture& architecture, const io::FloatArrays& weights,
                     const io::FloatArray& input, const Simd& simd) {
  CheckWeights(architecture, weights);
  const std::size_t axes = architecture.modes.size();
  Require(input.shape.size() == axes + 2 && input.shape.back() == architecture.in_channels &&
              std::ranges::min(input.shape) > 0 && Count(input.shape) == std::ssize(input.values),
          "the input has shape {} and {} values, but the operator takes [batch, {} axes, {}]",
          input.shape, input.values.size(), axes, architecture.in_channels);

  Plan plan{architecture, weights, simd, {input.shape.begin() + 1, input.shape.end() - 1}, {}, {}};
  plan.coordinates = Coordinates(plan.grid);
  for (std::size_t a = 0; a < axes; ++a) {
    plan.transforms.push_back(
        MakeAxisTransform(architecture.basis, architecture.modes[a], plan.grid[a]));
  }

  io::FloatArray output{.shape = input.shape, .values = {}};
  output.shape.back() = architecture.out_channels;
  output.values.resize(Count(output.shape));
  const int64_t batch = input.shape.front();
  const int64_t points = Count(plan.grid);
  // A single function's pass finds the threads free, and shares its own loops among them.
  ParallelRanges(batch, (batch + ThreadCount() - 1) / ThreadCount(), [&](int64_t i, int64_t end) {
    Pass pass(plan);
    for (; i < end; ++i) {
      pass.Run(&input.values[i * points * architecture.in_channels],
               &output.values[i * points * architecture.out_channels]);
    }
  });
  return output;
}

}  // namespace condop::kernels
