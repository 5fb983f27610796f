#include "neural/layers/fused.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "neural/kernels/attention.h"

namespace condop::neural {
namespace {

using std::int64_t;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

void RequireFirstOrder() {
  Require(!c10::GradMode::is_enabled(),
          "the kernels have no second derivative; use Plain, or float64");
}

// Keeps a pass, with its record, for as long as the graph lives.
struct Loan : torch::CustomClassHolder {
  std::shared_ptr<kernels::Pass> pass;
  std::vector<std::string> names;
  bool record = false;
};

// The tensors are the weights in the order of `names`, then the input.
kernels::Weights WeightsOf(const Loan& loan, at::TensorList tensors) {
  kernels::Weights weights;
  for (std::size_t i = 0; i < loan.names.size(); ++i)
    weights[loan.names[i]] = tensors[i].const_data_ptr<float>();
  return weights;
}

struct Fused : torch::autograd::Function<Fused> {
  static at::Tensor forward(AutogradContext* context, at::TensorList tensors,
                            const c10::intrusive_ptr<Loan>& loan,
                            const std::vector<std::int64_t>& shape) {
    const at::Tensor output = at::empty(shape, tensors.back().options());
    loan->pass->Forward(WeightsOf(*loan, tensors), shape.front(),
                        tensors.back().const_data_ptr<float>(), output.mutable_data_ptr<float>(),
                        loan->record);
    context->save_for_backward(tensors.vec());
    context->saved_data["loan"] = c10::IValue::make_capsule(loan);
    return output;
  }

  static variable_list backward(AutogradContext* context, const variable_list& output_gradients) {
    RequireFirstOrder();
    const variable_list tensors = context->get_saved_variables();
    const auto loan =
        c10::static_intrusive_pointer_cast<Loan>(context->saved_data["loan"].toCapsule());
    variable_list results(tensors.size() + 2);
    kernels::Gradients gradients;
    for (std::size_t i = 0; i < loan->names.size(); ++i) {
      results[i] = at::empty_like(tensors[i]);
      AdviseHugePages(results[i].data_ptr(), results[i].nbytes());
      gradients[loan->names[i]] = results[i].mutable_data_ptr<float>();
    }
    at::Tensor& of_input = results[tensors.size() - 1];
    if (tensors.back().requires_grad()) of_input = at::empty_like(tensors.back());
    const at::Tensor of_output = output_gradients[0].contiguous();
    loan->pass->Backward(WeightsOf(*loan, tensors), tensors.back().const_data_ptr<float>(),
                         of_output.const_data_ptr<float>(), gradients,
                         of_input.defined() ? of_input.mutable_data_ptr<float>() : nullptr);
    return results;
  }
};

// Threads repay their start only on this many multiplications.
constexpr int64_t kLeastTask = 1 << 20;

at::Tensor Multiply(const at::Tensor& a, const at::Tensor& any_b, const float* bias) {
  const at::Tensor b = any_b.stride(2) == 1 ? any_b : any_b.contiguous();
  const int64_t rows = a.size(1);
  const int64_t depth = a.size(2);
  const int64_t columns = b.size(2);
  const at::Tensor c = at::empty({a.size(0), rows, columns}, a.options());
  // Whole register blocks of 6 rows, few enough to stay in cache and to give every thread some.
  const int64_t block = 6 * std::clamp<int64_t>(a.size(0) * rows / 6 / ThreadCount(), 1, 32);
  const int64_t blocks = (rows + block - 1) / block;
  const float* const left = a.const_data_ptr<float>();
  const float* const right = b.const_data_ptr<float>();
  float* const out = c.mutable_data_ptr<float>();
  ParallelRanges(a.size(0) * blocks, 1 + kLeastTask / (std::min(block, rows) * depth * columns),
                 [&](int64_t task, int64_t end) {
                   for (; task < end; ++task) {
                     const int64_t i = task / blocks;
                     const int64_t row = task % blocks * rows / blocks;
                     kernels::BestSimd().multiply(
                         {(task % blocks + 1) * rows / blocks - row,
                          columns,
                          depth,
                          {left + i * a.stride(0) + row * a.stride(1), a.stride(1), a.stride(2)},
                          {right + i * b.stride(0), b.stride(1)},
                          {out + (i * rows + row) * columns, columns},
                          {bias, 0}});
                   }
                 });
  return c;
}

struct Product : torch::autograd::Function<Product> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& a, const at::Tensor& b,
                            const std::optional<at::Tensor>& bias) {
    context->save_for_backward({a, b});
    context->saved_data["bias"] = bias.has_value();
    return Multiply(a, b, bias ? bias->const_data_ptr<float>() : nullptr);
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    RequireFirstOrder();
    const variable_list saved = context->get_saved_variables();
    const at::Tensor g = gradients[0].contiguous();
    variable_list results(3);
    if (context->needs_input_grad(0)) results[0] = Multiply(g, saved[1].mT(), nullptr);
    if (context->needs_input_grad(1)) results[1] = Multiply(saved[0].mT(), g, nullptr);
    if (context->saved_data["bias"].toBool()) results[2] = g.flatten(0, 1).sum(0);
    return results;
  }
};

struct Gelu : torch::autograd::Function<Gelu> {
  static constexpr int64_t kGrain = 1 << 16;

  static at::Tensor forward(AutogradContext* context, const at::Tensor& z) {
    context->save_for_backward({z});
    const at::Tensor out = at::empty(z.sizes(), z.options());
    ParallelRanges(z.numel(), kGrain, [&](int64_t i, int64_t end) {
      kernels::BestSimd().gelu(z.const_data_ptr<float>() + i, nullptr,
                               out.mutable_data_ptr<float>() + i, end - i);
    });
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    RequireFirstOrder();
    const at::Tensor z = context->get_saved_variables()[0];
    const at::Tensor g = gradients[0].contiguous();
    const at::Tensor out = at::empty(z.sizes(), z.options());
    ParallelRanges(z.numel(), kGrain, [&](int64_t i, int64_t end) {
      kernels::BestSimd().gelu_backward(z.const_data_ptr<float>() + i,
                                        g.const_data_ptr<float>() + i,
                                        out.mutable_data_ptr<float>() + i, end - i);
    });
    return {out};
  }
};

struct Attention : torch::autograd::Function<Attention> {
  // The tensors are q, k, v and the log weights.
  static kernels::Attention Describe(at::TensorList t, int64_t heads) {
    const auto view = [&](int i) {
      return kernels::MatrixView<const float>{t[i].const_data_ptr<float>(), t[i].stride(-2)};
    };
    return {t[0].size(0), t[0].size(1), t[1].size(1), heads,  t[0].size(2) / heads,
            view(0),      view(1),      view(2),      view(3)};
  }

  static at::Tensor forward(AutogradContext* context, at::TensorList t, int64_t heads,
                            int64_t set) {
    const at::Tensor out = at::empty(t[0].sizes(), t[0].options());
    const at::Tensor log_sums = at::empty({t[0].size(0), heads, t[0].size(1)}, t[0].options());
    AttentionForward(Describe(t, heads), out.mutable_data_ptr<float>(),
                     log_sums.mutable_data_ptr<float>(), kernels::SupportedSimd()[set]);
    context->save_for_backward({t[0], t[1], t[2], t[3], out, log_sums});
    context->saved_data["set"] = set;
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    RequireFirstOrder();
    const variable_list t = context->get_saved_variables();
    const at::Tensor g = gradients[0].contiguous();
    variable_list results(6);
    for (int i = 0; i < 3; ++i) results[i] = at::empty(t[i].sizes(), t[i].options());
    AttentionBackward(Describe(t, t[5].size(1)), t[4].const_data_ptr<float>(),
                      t[5].const_data_ptr<float>(), g.const_data_ptr<float>(),
                      results[0].mutable_data_ptr<float>(), results[1].mutable_data_ptr<float>(),
                      results[2].mutable_data_ptr<float>(),
                      kernels::SupportedSimd()[context->saved_data["set"].toInt()]);
    return results;
  }
};

}  // namespace

bool Fusable(const at::Tensor& tensor) {
  return tensor.is_cpu() && tensor.scalar_type() == at::kFloat && tensor.numel() > 0;
}

at::Tensor FusedProduct(const at::Tensor& a, const at::Tensor& b, const at::Tensor& bias) {
  Require(a.dim() == 3 && b.dim() == 3 && a.size(0) == b.size(0) && a.size(2) == b.size(1) &&
              b.numel() > 0 && a.numel() > 0 && (!bias.defined() || bias.numel() == b.size(2)),
          "the shapes of a product do not match");
  return Product::apply(a, b, bias.defined() ? std::optional(bias.contiguous()) : std::nullopt);
}

at::Tensor FusedGelu(const at::Tensor& z) { return Gelu::apply(z.contiguous()); }

at::Tensor FusedAttention(const at::Tensor& queries, const at::Tensor& keys,
                          const at::Tensor& values, const at::Tensor& log_weights, int heads,
                          const kernels::Simd& simd) {
  Require(queries.dim() == 3 && keys.dim() == 3 && keys.sizes() == values.sizes() &&
              queries.size(0) == keys.size(0) && queries.size(2) == keys.size(2) && heads > 0 &&
              keys.size(2) % heads == 0,
          "the shapes of attention's queries, keys and values do not match");
  // Slices of one projection are used where they lie.
  const auto rows = [](const at::Tensor& t) {
    return t.stride(2) == 1 && t.stride(0) == t.size(1) * t.stride(1)
               ? t
               : t.clone(at::MemoryFormat::Contiguous);
  };
  const variable_list t = {rows(queries), rows(keys), rows(values),
                           log_weights.detach().expand({keys.size(0), keys.size(1)}).contiguous()};
  return Attention::apply(at::TensorList(t), int64_t{heads},
                          int64_t{&simd - kernels::SupportedSimd().data()});
}

at::Tensor FusedForward(const kernels::PassPool& passes, const Parameters& parameters,
                        const at::Tensor& input) {
  const auto loan = c10::make_intrusive<Loan>();
  loan->pass = passes.Borrow(kernels::GridOf(passes.architecture(), input.sizes().vec()));
  loan->record = c10::GradMode::is_enabled();
  variable_list tensors;
  for (const auto& [name, tensor] : parameters) {
    loan->names.push_back(name);
    tensors.push_back(tensor.contiguous());
  }
  tensors.push_back(input.contiguous());
  std::vector<std::int64_t> shape = input.sizes().vec();
  shape.back() = passes.architecture().out_channels;
  return Fused::apply(at::TensorList(tensors), loan, shape);
}

}  // namespace condop::neural
