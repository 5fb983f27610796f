#include "neural/families.h"

#include <memory>

#include "base/error.h"
#include "neural/models/compositions.h"
#include "neural/models/graph_transformer.h"
#include "neural/models/learned_basis.h"
#include "neural/models/mixture_operator.h"
#include "neural/models/transformer.h"
#include "neural/neural_operator.h"

namespace condop::neural {
namespace {

Model MakeFixedBasis(kernels::Architecture a, int axes, std::uint64_t seed,
                     const Compute& compute) {
  if (a.modes.size() == 1) a.modes.resize(axes, a.modes.front());
  if (a.padding.size() == 1) a.padding.resize(axes, a.padding.front());
  Require(std::ssize(a.modes) == axes, "modes has {} entries, but the functions have {} axes",
          a.modes.size(), axes);
  const auto model = std::make_shared<NeuralOperator>(a, seed, compute);
  return {a, model->parameters(),
          [model](const at::Tensor& input, const at::Tensor&) { return model->Forward(input); }};
}

}  // namespace

Model MakeModel(io::Json architecture, int axes, std::uint64_t seed, const Compute& compute) {
  Require(architecture.is_object() && architecture["family"].is_string(),
          "an architecture must be an object that names its family");
  const std::string family = architecture["family"];
  RequireWithin("the number of axes", axes, 1, 3);
  if (family == "neural_operator" || family == "fno")
    return MakeFixedBasis(io::ReadSettings<kernels::Architecture>(architecture), axes, seed,
                          compute);

  architecture.erase("family");
  const auto read = [&]<class Options>(Options options) {
    options = io::ReadSettings<Options>(architecture);
    RequireWithin("in_channels", options.in_channels, 1, 4096);
    RequireWithin("out_channels", options.out_channels, 1, 4096);
    return options;
  };
  std::uint64_t made = 0;
  const MakeInner inner = [&](io::Json settings, int in_channels, int out_channels) {
    Require(settings.is_object(), "inner must be an architecture");
    Require(!settings.contains("inner") || !settings["inner"].contains("inner"),
            "architectures nest at most three deep");
    settings.update({{"in_channels", in_channels}, {"out_channels", out_channels}});
    Model model = WithContext(
        "inner", [&] { return MakeModel(settings, axes, seed * 17 + ++made, compute); });
    Require(!model.staged, "inner cannot be a cascade or a mixture operator");
    return model;
  };
  Model model;
  if (family == "learned_basis") {
    model = MakeLearnedBasis(read(LearnedBasisOptions()), axes, seed, compute);
  } else if (family == "transformer") {
    model = MakeTransformer(read(TransformerOptions()), axes, seed, compute);
  } else if (family == "augmented") {
    model = MakeAugmented(read(AugmentedOptions()), axes, inner, seed, compute);
  } else if (family == "full_space") {
    model = MakeFullSpace(read(FullSpaceOptions()), axes, inner);
  } else if (family == "cascade") {
    model = MakeCascade(read(CascadeOptions()), axes, inner);
  } else if (family == "graph") {
    model = MakeGraphTransformer(read(GraphOptions()), seed, compute);
  } else if (family == "mixture") {
    model = MakeMixtureOperator(read(MixtureOptions()), seed, compute);
  } else {
    Refuse(
        "the family {:?} is unknown; there are neural_operator, fno, learned_basis, transformer, "
        "augmented, full_space, cascade, mixture and graph",
        family);
  }
  io::Json named = {{"family", family}};
  named.update(model.architecture);
  model.architecture = std::move(named);
  return model;
}

std::int64_t CountParameters(const Model& model) {
  std::int64_t count = 0;
  for (const auto& [name, tensor] : model.parameters) {
    // Only an FNO's T_m are twice as tall as they are wide.
    const bool complex = tensor.dim() == 3 && tensor.size(1) == 2 * tensor.size(2);
    count += tensor.numel() / (complex ? 2 : 1);
  }
  return count;
}

}  // namespace condop::neural
