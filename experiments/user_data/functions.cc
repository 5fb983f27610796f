// Trains, evaluates and applies any family of operator on a user's own functions on a grid.
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/parallel.h"
#include "experiments/harness/fields.h"
#include "experiments/user_data/user_data.h"
#include "experiments/user_data/user_program.h"

namespace condop::experiments {
namespace {

using kernels::Layout;
using std::int64_t;

Layout LayoutOf(const Learned& model) {
  Require(model.input().domain.contains("inputs"), "the model was not trained by this program");
  return io::ReadSettings<Layout>(model.input().domain);
}

struct Functions {
  Functions(const std::string& path, bool channels) : name(path), array(ReadCases(path, false)) {
    if (!channels || array.shape.size() == 1) array.shape.push_back(1);
  }

  [[nodiscard]] int64_t cases() const { return array.shape.front(); }
  [[nodiscard]] int64_t channels() const { return array.shape.back(); }
  [[nodiscard]] std::vector<int64_t> grid() const {
    return {array.shape.begin() + 1, array.shape.end() - 1};
  }
  Eigen::ArrayXXd operator()(int64_t i) const {
    const int64_t size = std::ssize(array.values) / cases();
    return Eigen::ArrayXXd::Map(&array.values[i * size], channels(), size / channels());
  }
  [[nodiscard]] io::FloatArray Case(int64_t i, const Units& units) const {
    return {{array.shape.begin() + 1, array.shape.end()},
            WithContext(name, [&] { return Rows(units.Standard((*this)(i))).values; })};
  }

  std::string name;
  io::NpyArray array;  // [cases, grid..., channels].
};

struct Data {
  Data(const Files& files, bool channels, const io::Json& architecture)
      : inputs(files.at("--inputs"), channels) {
    if (const std::string& path = files.at("--outputs"); !path.empty())
      outputs.emplace(path, channels);
    if (const std::string& path = files.at("--vectors"); !path.empty()) vectors.emplace(path, true);
    Require(vectors.has_value() == (architecture.value("family", io::Json()) == "augmented"),
            "--vectors goes with the augmented family, which needs it");
    Require(!vectors || vectors->grid().empty(), "--vectors must be [cases, size]");
    for (const auto* file : {&outputs, &vectors}) {
      if (*file && (*file)->cases() != inputs.cases()) {
        Refuse("{} has {} cases, but {} has {}", (*file)->name, (*file)->cases(), inputs.name,
               inputs.cases());
      }
    }
  }

  [[nodiscard]] Example Case(int64_t i, const Layout& layout) const {
    return {inputs.Case(i, layout.inputs),
            outputs ? outputs->Case(i, layout.outputs) : io::FloatArray(),
            vectors ? vectors->Case(i, layout.vectors) : io::FloatArray()};
  }

  Functions inputs;
  std::optional<Functions> outputs;
  std::optional<Functions> vectors;
};

Learned Train(const Files& files, bool channels, RunSettings settings,
              const std::filesystem::path& folder, const neural::Compute& compute) {
  io::Json& architecture = settings.architecture;
  const Data data(files, channels, architecture);
  const std::vector<int64_t> grid = data.inputs.grid();
  const std::vector<int64_t> kept = data.outputs->grid();
  Require(!grid.empty() && grid.size() <= 3,
          "{} has {} axes of grid, but must have 1 to 3; see --channels", data.inputs.name,
          grid.size());
  const bool leading = !kept.empty() && std::ranges::mismatch(kept, grid).in1 == kept.end();
  Require(data.vectors ? leading : kept == grid,
          "{} is on the grid {}, but {} is on {}; if the last axis holds channels, pass --channels",
          data.outputs->name, kept, data.inputs.name, grid);

  const HoldOut split(data.inputs.cases(), settings);
  // A FullNO's zeros, and a cascade's logarithms, must keep their meaning.
  const Scaling scaling = architecture["family"] == "full_space" ? Scaling::kRms
                          : architecture["family"] == "cascade"  ? Scaling::kNone
                                                                 : Scaling::kStandard;
  Layout layout{channels, MeasureUnits(scaling, split.training, std::cref(data.inputs)),
                MeasureUnits(scaling, split.training, std::cref(*data.outputs))};
  settings.data = {{"inputs", Hash(data.inputs.array)}, {"outputs", Hash(data.outputs->array)}};
  if (data.vectors) {
    layout.vectors = MeasureUnits(Scaling::kStandard, split.training, std::cref(*data.vectors));
    settings.data["vectors"] = Hash(data.vectors->array);
    architecture.update(
        {{"vector_size", data.vectors->channels()}, {"averaged_axes", grid.size() - kept.size()}});
  }

  kernels::InputDescription input{.axes = {}, .grid = grid, .channels = {}, .domain = layout};
  for (std::size_t a = 0; a < grid.size(); ++a) input.axes.push_back(fmt::format("axis{}", a));
  for (int c = 0; c < data.inputs.channels(); ++c)
    input.channels.push_back(fmt::format("channel{}", c));
  return Learn(std::move(settings),
               split.MakeTask([&](int64_t i) { return data.Case(i, layout); }, input), folder,
               compute);
}

// As [cases, grid..., channels].
io::NpyArray Outputs(const Data& data, const Learned& model) {
  const Layout layout = LayoutOf(model);
  Require(data.inputs.grid().size() == model.input().axes.size(),
          "{} has cases on the grid {}, but the model takes {} axes, after one for the cases",
          data.inputs.name, data.inputs.grid(), model.input().axes.size());
  const io::FloatArray first = model.Apply(data.Case(0, layout));
  io::NpyArray result{first.shape};
  const int64_t size = io::ElementCount(result.shape);
  result.shape.insert(result.shape.begin(), data.inputs.cases());
  result.values.resize(data.inputs.cases() * size);
  ParallelFor(data.inputs.cases(), [&](int64_t i) {
    Eigen::ArrayXd::Map(&result.values[i * size], size) =
        WithContext(fmt::format("case {}", i), [&] {
          return layout.outputs.Restore(i == 0 ? first : model.Apply(data.Case(i, layout)));
        }).reshaped();
  });
  return result;
}

Table Evaluate(const Files& files, const Learned& model) {
  const Data data(files, LayoutOf(model).channels, model.architecture());
  const io::NpyArray result = Outputs(data, model);
  const std::vector<int64_t> grid(result.shape.begin() + 1, result.shape.end() - 1);
  Require(grid == data.outputs->grid(), "{} is on the grid {}, but the model's output is on {}",
          data.outputs->name, data.outputs->grid(), grid);
  const int64_t points = io::ElementCount(grid);
  const int64_t channels = result.shape.back();
  CaseErrors errors;
  for (int64_t i = 0; i < data.inputs.cases(); ++i) {
    errors.Add(Eigen::ArrayXXd::Map(&result.values[i * points * channels], channels, points),
               (*data.outputs)(i));
  }
  return errors.Summary();
}

io::NpyArray Apply(const Files& files, const Learned& model) {
  const bool channels = LayoutOf(model).channels;
  io::NpyArray result = Outputs({files, channels, model.architecture()}, model);
  if (!channels) result.shape.pop_back();
  return result;
}

}  // namespace
}  // namespace condop::experiments

int main(int argc, char** argv) {
  using namespace condop::experiments;
  return RunUserProgram({"functions",
                         "Learns an operator between your own functions on a grid.",
                         {{"--inputs", "[cases, grid...]", true},
                          {"--outputs", "[cases, grid...]", true},
                          {"--vectors", "For an AugNO: [cases, size]"}},
                         "--channels",
                         "The arrays have one more axis, of channels",
                         Train,
                         Evaluate,
                         Apply},
                        argc, argv);
}
