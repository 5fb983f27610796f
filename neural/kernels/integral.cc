#include "neural/kernels/integral.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/parallel.h"
#include "io/arrays/safetensors.h"

namespace condop::kernels {
namespace {

using std::int64_t;

constexpr int64_t kColumns = 128;  // Of a transform, in one task.

}  // namespace

Direction::Direction(const AxisTransform& transform, bool adjoint)
    : project{transform.project.data(), transform.values},
      expand{transform.expand.data(), transform.coefficients} {
  if (adjoint) project = std::exchange(expand, project.Transposed()).Transposed();
}

Integral::Integral(const Architecture& architecture, const Geometry& geometry, AxisGroup group,
                   const Simd& simd)
    : simd_(simd),
      outer_(io::ElementCount(std::span(geometry.padded).first(group.first))),
      parts_(architecture.parts()),
      modes_(group.modes),
      rest_(io::ElementCount(std::span(geometry.padded).subspan(group.last))),
      width_(architecture.width) {
  int64_t inner = rest_ * width_;
  for (int a = group.last - 1; a >= group.first; --a) {
    if (a + 1 < std::ssize(geometry.padded)) {
      steps_.push_back(
          {&geometry.transforms[a], io::ElementCount(std::span(geometry.padded).first(a)), inner});
    }
    inner *= architecture.StoredModes(a);
  }
}

template <class Mix>
void Integral::Run(int64_t batch, bool adjoint, const float* in, float* out, bool accumulate,
                   const Mix& mix) {
  // Two buffers in turn, so that a step never writes over what it reads.
  const auto scratch = [&](int64_t count) {
    std::swap(scratch_[0], scratch_[1]);
    return scratch_[0].Reserve(batch * count);
  };
  const auto apply = [&](const Step& step, LeftFactor matrix, int64_t rows, int64_t depth,
                         float* to, bool add) {
    const int64_t pieces = (step.inner + kColumns - 1) / kColumns;
    ParallelShares(batch * step.outer * pieces, [&](int, int64_t task, int64_t end) {
      for (; task < end; ++task) {
        const int64_t column = task % pieces * kColumns;
        float* c = to + task / pieces * rows * step.inner + column;
        simd_.multiply({rows,
                        std::min(kColumns, step.inner - column),
                        depth,
                        matrix,
                        {in + task / pieces * depth * step.inner + column, step.inner},
                        {c, step.inner},
                        {add ? c : nullptr, step.inner}});
      }
    });
    in = to;
  };

  for (const Step& step : steps_) {
    const AxisTransform& t = *step.transform;
    apply(step, Direction(t, adjoint).project, t.coefficients, t.values,
          scratch(step.outer * t.coefficients * step.inner), false);
  }
  float* mixed = steps_.empty() ? out : scratch(Offset(0, outer_, 0, 0));
  ParallelShares(modes_, [&](int, int64_t begin, int64_t end) { mix(in, mixed, begin, end); });
  in = mixed;
  for (const Step& step : std::views::reverse(steps_)) {
    const AxisTransform& t = *step.transform;
    const bool last = &step == steps_.data();
    apply(step, Direction(t, adjoint).expand, t.values, t.coefficients,
          last ? out : scratch(step.outer * t.values * step.inner), last && accumulate);
  }
}

template <class Visit>
void Integral::ForRows(int64_t batch, const Visit& visit) const {
  int64_t row = 0;
  for (int64_t outer = 0; outer < batch * outer_; ++outer) {
    for (int64_t part = 0; part < parts_; ++part) {
      for (int64_t rest = 0; rest < rest_; ++rest) visit(row++, outer, part, rest);
    }
  }
}

// A complex product is the real one of the rows (re, -im) and (im, re) with T's stacked parts.
void Integral::Forward(int64_t batch, const float* in, const float* mix, Buffer* record, float* out,
                       bool accumulate) {
  const int64_t rows = batch * outer_ * parts_ * rest_;
  const int64_t depth = parts_ * width_;
  if (record != nullptr) record->Reserve(modes_ * rows * depth);
  Run(batch, false, in, out, accumulate, [&](const float* from, float* to, int64_t m, int64_t end) {
    Buffer own;
    if (record == nullptr) own.Reserve(rows * depth);
    for (; m < end; ++m) {
      float* a = record == nullptr ? own.data() : record->data() + m * rows * depth;
      const float* weights = mix + m * depth * width_;
      Prefetch(weights, depth * width_);
      ForRows(batch, [&](int64_t row, int64_t outer, int64_t part, int64_t rest) {
        std::copy_n(from + Offset(m, outer, part, rest), width_, a + row * depth);
        if (parts_ == 1) return;
        const float* other = from + Offset(m, outer, 1 - part, rest);
        const float sign = part == 0 ? -1 : 1;
        std::transform(other, other + width_, a + row * depth + width_,
                       [sign](float v) { return sign * v; });
      });
      // Rows of the result are evenly spaced only in runs.
      const int64_t run = rest_ == 1 ? rows : rest_;
      for (int64_t row = 0; row < rows; row += run) {
        simd_.multiply(
            {run,
             width_,
             depth,
             {a + row * depth, depth},
             {weights, width_},
             {to + (row * modes_ + m * rest_) * width_, rest_ == 1 ? modes_ * width_ : width_}});
      }
    }
  });
}

void Integral::Backward(int64_t batch, const float* in, const float* mix, const Buffer& record,
                        float* mix_gradient, float* out, bool accumulate) {
  const int64_t rows = batch * outer_ * parts_ * rest_;
  const int64_t depth = parts_ * width_;
  // Of T and the rows, the smaller is the one to transpose.
  const bool few_rows = rows < depth;
  Run(batch, true, in, out, accumulate, [&](const float* from, float* to, int64_t m, int64_t end) {
    Buffer gradient;
    Buffer transposed;
    Buffer product;
    float* g = gradient.Reserve(rows * width_);
    float* t = transposed.Reserve(std::min(rows, depth) * width_);
    float* p = product.Reserve(rows * depth);
    for (; m < end; ++m) {
      const float* weights = mix + m * depth * width_;
      const LeftFactor a{record.data() + m * rows * depth, depth};
      ForRows(batch, [&](int64_t row, int64_t outer, int64_t part, int64_t rest) {
        std::copy_n(from + Offset(m, outer, part, rest), width_, g + row * width_);
      });
      Prefetch(a.data, rows * depth);
      Prefetch(mix_gradient + m * depth * width_, depth * width_);
      simd_.multiply({depth,
                      width_,
                      rows,
                      a.Transposed(),
                      {g, width_},
                      {mix_gradient + m * depth * width_, width_}});

      if (few_rows) {
        Transpose(g, rows, width_, t);
        simd_.multiply({depth, rows, width_, {weights, width_}, {t, rows}, {p, rows}});
      } else {
        Transpose(weights, depth, width_, t);
        simd_.multiply({rows, depth, width_, {g, width_}, {t, depth}, {p, depth}});
      }
      const LeftFactor result = few_rows ? LeftFactor{p, 1, rows} : LeftFactor{p, depth};
      ForRows(batch, [&](int64_t row, int64_t outer, int64_t part, int64_t rest) {
        float* x = to + Offset(m, outer, part, rest);
        const float* own = result.From(row, 0).data;
        if (parts_ == 1 && !few_rows) {
          std::copy_n(own, width_, x);
          return;
        }
        // This part also stood in the other part's row, with the sign that Forward gave it.
        const float* other =
            parts_ == 1 ? own : result.From(row + (1 - 2 * part) * rest_, width_).data;
        const float sign = parts_ == 1 ? 0.0F : part == 0 ? 1.0F : -1.0F;
        for (int64_t c = 0; c < width_; ++c)
          x[c] = own[c * result.step] + sign * other[c * result.step];
      });
    }
  });
}

}  // namespace condop::kernels
