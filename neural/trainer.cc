#include "neural/trainer.h"

#include <ATen/Context.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <optional>

#include "base/error.h"
#include "base/random.h"
#include "io/file.h"
#include "io/terminal/progress.h"
#include "neural/compute.h"
#include "neural/ranks.h"
#include "neural/training/checkpoint.h"
#include "neural/training/folder_lock.h"
#include "neural/training/optimizer.h"

namespace condop::neural {
namespace {

namespace fs = std::filesystem;

void Copy(const Parameters& from, const Parameters& to) {
  for (const auto& [name, tensor] : from) to.at(name).detach().copy_(tensor.detach());
}

constexpr const char* kCheckpointName = "checkpoint.safetensors";

// The same on every rank. Empty if the run has not begun.
std::optional<Checkpoint> ReadCheckpoint(const fs::path& folder) {
  const fs::path path = folder / kCheckpointName;
  if (MeanOverRanks(Rank() == 0 && fs::exists(path) ? 1 : 0) == 0) return std::nullopt;
  const std::string bytes = FromFirstRank([&] { return io::ReadFile(path); });
  return WithContext(path.string(), [&] { return ParseCheckpoint(bytes); });
}

class Run {
 public:
  Run(const Parameters& parameters, const Objective& objective, const TrainOptions& options,
      fs::path folder)
      : objective_(objective),
        options_(options),
        folder_(std::move(folder)),
        settings_{{"train", options}, {"objective", objective.settings}},
        optimizer_(parameters, options),
        tensors_{{"weights/", parameters},
                 {"best/", ZerosLike(parameters)},
                 {"mean/", optimizer_.means()},
                 {"square/", optimizer_.squares()}} {}

  TrainSummary Finish() {
    std::optional<FolderLock> lock;
    if (Rank() == 0) lock.emplace(folder_);
    if (std::optional<Checkpoint> checkpoint = ReadCheckpoint(folder_)) {
      Resume(std::move(*checkpoint));
    } else {
      Record(0, 0);
    }
    if (Rank() == 0) io::WriteFile(folder_ / "settings.json", io::DumpJson(settings_, 2) + "\n");

    const std::int64_t first = history_.back().step;
    io::Progress progress(options_.steps, first);
    double loss_sum = 0;
    for (std::int64_t done = first + 1; done <= options_.steps; ++done) {
      loss_sum += Update(done - 1);
      if (done % options_.validate_every == 0 || done == options_.steps) {
        Record(done, loss_sum / static_cast<double>(done - history_.back().step));
        loss_sum = 0;
      }
      if (Rank() == 0)
        progress.Update(done, fmt::format("validation {:.4f}", history_.back().validation_loss));
    }
    Copy(tensors_.at("best/"), tensors_.at("weights/"));
    return {.resumed_from = first,
            .initial_validation_loss = Comparable(history_.front()),
            .best_step = Best().step,
            .best_validation_loss = Comparable(Best()),
            .seconds = history_.back().seconds};
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] fs::path checkpoint_path() const { return folder_ / kCheckpointName; }

  // On the scale of today's validation cases.
  [[nodiscard]] double Comparable(const Metrics& line) const {
    return line.validation_loss + (&line - history_.data() < earlier_.lines ? earlier_.shift : 0);
  }

  [[nodiscard]] const Metrics& Best() const {
    return *std::ranges::min_element(history_, {}, [&](const Metrics& m) { return Comparable(m); });
  }

  // Version 1 does not say which cases it validated on, so its last loss is measured again.
  void Migrate() {
    const Metrics& last = history_.back();
    earlier_ = {static_cast<int>(history_.size()),
                ValidationLoss(last.step) - last.validation_loss};
    if (Rank() != 0) return;
    fmt::print(stderr,
               "note: {} has format version 1, and goes on as version {} in this run's precision. "
               "Its logged losses stay; they are compared with new ones after adding {:.3g}\n",
               checkpoint_path().string(), kCheckpointFormatVersion, earlier_.shift);
  }

  void Resume(Checkpoint checkpoint) {
    WithContext(checkpoint_path().string(), [&] {
      CheckSameRun(checkpoint, settings_);
      for (const auto& [prefix, tensors] : tensors_) Import(checkpoint.arrays, tensors, prefix);
    });
    history_ = std::move(checkpoint.history);
    earlier_ = checkpoint.earlier;
    if (checkpoint.version == 1 && history_.back().step < options_.steps) Migrate();
    for (const Metrics& line : history_) plateau_.Observe(Comparable(line), options_);
    earlier_seconds_ = history_.back().seconds;
    if (Rank() == 0) WriteMetrics();
  }

  double Update(std::int64_t step) {
    Random stream{options_.seed, static_cast<std::uint64_t>(step)};
    at::manual_seed(stream.Integer(0, std::numeric_limits<int>::max()) +
                    (std::int64_t{Rank()} << 20));
    return optimizer_.Step(objective_.training_loss(step), step,
                           LearningRate(options_, step, plateau_));
  }

  [[nodiscard]] double ValidationLoss(std::int64_t step) const {
    const c10::NoGradGuard no_gradients;
    const double loss = MeanOverRanks(objective_.validation_loss());
    RequireFinite(loss, "validation loss", step);
    return loss;
  }

  void Record(std::int64_t step, double training_loss) {
    const double validation_loss = ValidationLoss(step);
    history_.push_back(
        {.step = step,
         .training_loss = training_loss,
         .validation_loss = validation_loss,
         .learning_rate = LearningRate(options_, std::max<std::int64_t>(step - 1, 0), plateau_),
         .seconds =
             earlier_seconds_ + std::chrono::duration<double>(Clock::now() - start_).count()});
    plateau_.Observe(validation_loss, options_);
    if (Best().step == step) Copy(tensors_.at("weights/"), tensors_.at("best/"));
    if (Rank() != 0) return;

    Checkpoint checkpoint{settings_, history_, {}, earlier_};
    for (const auto& [prefix, tensors] : tensors_) checkpoint.arrays.merge(Export(tensors, prefix));
    io::WriteFile(checkpoint_path(), EncodeCheckpoint(std::move(checkpoint)));
    WriteMetrics();
  }

  void WriteMetrics() const {
    std::string lines;
    for (const Metrics& metrics : history_) {
      io::Json line = metrics;
      if (metrics.step == 0) line["training_loss"] = nullptr;
      lines += io::DumpJson(line) + "\n";
    }
    io::WriteFile(folder_ / "metrics.jsonl", lines);
  }

  const Objective& objective_;
  const TrainOptions& options_;
  fs::path folder_;
  io::Json settings_;
  GradientOptimizer optimizer_;
  std::map<std::string, Parameters> tensors_;  // By their prefix in the checkpoint.
  std::vector<Metrics> history_;
  EarlierValidation earlier_;
  Plateau plateau_;
  Clock::time_point start_ = Clock::now();
  double earlier_seconds_ = 0;
};

}  // namespace

io::Json StoredObjective(const fs::path& folder) {
  std::optional<Checkpoint> checkpoint = ReadCheckpoint(folder);
  return checkpoint ? checkpoint->settings["objective"] : io::Json::object();
}

TrainSummary Train(const Parameters& parameters, const Objective& objective,
                   const TrainOptions& options, const fs::path& folder) {
  Validate(options);
  TuneProcess();
  return Run(parameters, objective, options, folder).Finish();
}

}  // namespace condop::neural
