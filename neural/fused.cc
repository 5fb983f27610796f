#include "neural/fused.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <torch/csrc/autograd/custom_function.h>

#include "base/error.h"
#include "base/memory.h"

namespace condop::neural {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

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
    Require(!c10::GradMode::is_enabled(), "the kernels have no second derivative; use Plain");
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

}  // namespace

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
