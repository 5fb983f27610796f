// What the two directions share: the tiles, and where each function lives.
#include "neural/kernels/pass.h"

#include <algorithm>

#include "base/parallel.h"
#include "io/arrays/safetensors.h"

namespace condop::kernels {

using std::int64_t;

Pass::Pass(Architecture architecture, std::vector<int64_t> grid, const Simd& simd)
    : architecture_(std::move(architecture)),
      geometry_(architecture_, std::move(grid)),
      simd_(simd),
      width_(architecture_.width),
      lines_(io::ElementCount(geometry_.padded) / geometry_.padded.back()),
      records_(architecture_.layers + 1) {
  for (const AxisGroup& group : AxisGroups(architecture_)) {
    integrals_.emplace_back(architecture_, geometry_, group, simd);
  }
  for (Record& record : records_) record.coefficients.resize(integrals_.size());
  for (int t = 0; t < ThreadCount(); ++t) workers_.emplace_back(architecture_, simd);
}

void Pass::Sweep(const std::function<void(const Worker&, const Tile&)>& body) {
  const int64_t length = geometry_.padded.back();
  const int64_t margin = geometry_.margins.back();
  const int64_t pieces = (length + kTilePoints - 1) / kTilePoints;
  // The line of the input that a padded line holds, or -1.
  const auto source_line = [this](int64_t line) -> int64_t {
    int64_t source = 0;
    int64_t stride = 1;
    for (int64_t a = std::ssize(geometry_.grid) - 2; a >= 0; --a) {
      const int64_t i = line % geometry_.padded[a] - geometry_.margins[a];
      if (i < 0 || i >= geometry_.grid[a]) return -1;
      source += i * stride;
      stride *= geometry_.grid[a];
      line /= geometry_.padded[a];
    }
    return source + line * stride;
  };
  ParallelShares(batch_ * lines_, [&](int share, int64_t line, int64_t end) {
    for (; line < end; ++line) {
      const int64_t source = source_line(line);
      for (int64_t piece = 0; piece < pieces; ++piece) {
        const int64_t first = length * piece / pieces;
        const int64_t last = length * (piece + 1) / pieces;
        const int64_t inner_first = std::clamp(margin, first, last);
        const int64_t inner_rows =
            source < 0 ? 0 : std::clamp(length - margin, first, last) - inner_first;
        body(workers_[share],
             {line, first, last - first, line * length + first, inner_first - first, inner_rows,
              source * (length - 2 * margin) + inner_first - margin});
      }
    }
  });
}

const float* Pass::WithCoordinates(const Worker& worker, const Tile& tile, const Mlp& mlp,
                                   const float* values, int64_t channels) const {
  const int64_t axes = mlp.first().in - channels;
  if (axes == 0) return values;
  const float* x = &geometry_.coordinates[tile.source * axes % geometry_.coordinates.size()];
  float* to = worker.tile(kSpare);
  for (int64_t row = 0; row < tile.inner_rows; ++row) {
    to = std::copy_n(values + row * channels, channels, to);
    for (int64_t a = 0; a < axes; ++a) *to++ = *x++;
  }
  return worker.tile(kSpare);
}

float* Pass::InputPlace(const Worker& worker, const Tile& tile, int l) const {
  if (!record_) return l == architecture_.layers ? worker.tile(kOutput) : At(state_, tile);
  if (!architecture_.fno() || l == 0) return At(records_[l].input, tile);
  return l == architecture_.layers ? At(records_[l - 1].gated, tile) : worker.tile(kInput);
}

const float* Pass::Input(const Worker& worker, const Tile& tile, int l) const {
  float* place = InputPlace(worker, tile, l);
  if (place == worker.tile(kInput))
    simd_.gelu(At(records_[l - 1].gated, tile), nullptr, place, tile.rows * width_);
  return place;
}

void Pass::Project(const Tile& tile, const float* values, bool adjoint) const {
  const AxisTransform& t = geometry_.transforms.back();
  float* c = projected_.data() + tile.line * t.coefficients * width_;
  simd_.multiply({t.coefficients,
                  width_,
                  tile.rows,
                  Direction(t, adjoint).project.From(0, tile.first),
                  {values, width_},
                  {c, width_},
                  {tile.first == 0 ? nullptr : c, width_}});
}

void Pass::Expand(const Tile& tile, const float* start, float* out, bool adjoint) const {
  const AxisTransform& t = geometry_.transforms.back();
  simd_.multiply({tile.rows,
                  width_,
                  t.coefficients,
                  Direction(t, adjoint).expand.From(tile.first, 0),
                  {mixed_.data() + tile.line * t.coefficients * width_, width_},
                  {out, width_},
                  {start, width_}});
}

PassPool::PassPool(Architecture architecture, const Simd& simd)
    : architecture_(std::move(architecture)), simd_(&simd) {}

std::shared_ptr<Pass> PassPool::Borrow(const std::vector<int64_t>& grid) const {
  std::unique_ptr<Pass> pass;
  // The shelf is only a cache, so nobody waits for it: a fork may have left it locked.
  if (const std::unique_lock lock(shelf_->mutex, std::try_to_lock); lock) {
    std::erase_if(shelf_->idle, [&](const auto& idle) { return idle->grid() != grid; });
    if (!shelf_->idle.empty()) {
      pass = std::move(shelf_->idle.back());
      shelf_->idle.pop_back();
    }
  }
  if (!pass) pass = std::make_unique<Pass>(architecture_, grid, *simd_);
  return {pass.release(), [shelf = shelf_](Pass* used) {
            std::unique_ptr<Pass> owned(used);
            if (const std::unique_lock lock(shelf->mutex, std::try_to_lock); lock)
              shelf->idle.push_back(std::move(owned));
          }};
}

}  // namespace condop::kernels
