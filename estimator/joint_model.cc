#include "estimator/joint_model.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/lazy.h"
#include "estimator/tables/default_givens.h"
#include "io/file.h"
#include "table/names.h"

namespace condop::estimator {
namespace {

FitOptions OptionsFor(const JointOptions& options, int k) {
  FitOptions own = options.shared;
  own.target = options.targets[k].name;
  own.bounds = options.targets[k].bounds;
  return own;
}

void CheckOptions(const JointOptions& options) {
  RequireWithin("the number of targets", std::ssize(options.targets), 1, kMaxTargets);
  Require(options.targets.size() == 1 || (options.shared.exposure.empty() && !options.shared.model),
          "an exposure, or a model of your own, needs a single target");
}

// The k-th target, given the givens and the first `earlier` targets.
TableModel FitTarget(const JointModel::Training& training, int k, int earlier) {
  const auto& [all, options] = training;
  const auto givens = std::ssize(all.rows.given) - std::ssize(options.targets) + 1;
  const auto field = [&](int j) {
    return j == 0 ? all.schema.target : all.schema.given[givens + j - 1];
  };
  const auto values = [&](int j) {
    return j == 0 ? all.rows.target : all.rows.given[givens + j - 1];
  };
  TrainingTable table = all;
  table.schema.target = field(k);
  table.rows.target = values(k);
  table.schema.given.resize(givens);
  table.rows.given.resize(givens);
  for (int j = 0; j < earlier; ++j) {
    table.schema.given.push_back(field(j));
    table.rows.given.push_back(values(j));
  }
  return WithContext(field(k).name,
                     [&] { return TableModel::Fit(std::move(table), OptionsFor(options, k)); });
}

}  // namespace

struct JointModel::State {
  std::vector<TableModel> factors;
  std::optional<Training> training;
  table::Notes notes;
  Lazy<std::vector<TableModel>> marginals;  // Of the targets after the first.
};

std::vector<std::string> JointOptions::Columns() const {
  std::vector<std::string> names;
  for (const Target& target : targets) names.push_back(target.name);
  const std::vector<std::string> rest = shared.Columns();
  names.insert(names.end(), rest.begin() + 1, rest.end());
  return names;
}

JointModel::JointModel(TableModel only) {
  const auto state = std::make_shared<State>();
  state->notes = state->factors.emplace_back(std::move(only)).notes();
  state_ = state;
}

JointModel JointModel::Fit(table::Frame frame, const JointOptions& options) {
  CheckOptions(options);
  FitOptions named = OptionsFor(options, 0);
  if (options.targets.size() == 1) return JointModel(TableModel::Fit(std::move(frame), named));
  return WithContext(std::string(frame.origin.name), [&] {
    std::vector<std::string> later;
    for (const auto& target : std::span(options.targets).subspan(1)) later.push_back(target.name);
    table::Notes notes;
    if (named.given.empty()) {
      named.given = later;  // So that they are not among the others.
      named.given = DefaultGivens(frame, named, notes);
    }
    named.given.append_range(later);
    CheckGivenCount(named.given.size());
    TrainingTable table = ReadTrainingTable(std::move(frame), named, notes, later.size());
    return FitRows(std::move(table), options, std::move(notes));
  });
}

JointModel JointModel::Fit(TrainingTable table, const JointOptions& options) {
  CheckOptions(options);
  Require(table.schema.given.size() == table.rows.given.size() &&
              table.rows.given.size() >= options.targets.size(),
          "the rows lack a column for a given or a target");
  return FitRows(std::move(table), options, {});
}

JointModel JointModel::FitRows(TrainingTable table, const JointOptions& options,
                               table::Notes notes) {
  const auto state = std::make_shared<State>();
  state->training = {std::move(table), options};
  for (int k = 0; k < std::ssize(options.targets); ++k) {
    for (const table::Note& note :
         state->factors.emplace_back(FitTarget(*state->training, k, k)).notes()) {
      if (!std::ranges::contains(notes, note.text, &table::Note::text)) notes.push_back(note);
    }
  }
  state->notes = std::move(notes);
  return JointModel(state);
}

const TableModel& JointModel::Marginal(int target) const {
  RequireWithin("the target's position", target, 0, size() - 1);
  if (target == 0) return first();
  return state_->marginals.Get([&] {
    std::vector<TableModel> models;
    for (int k = 1; k < size(); ++k) models.push_back(FitTarget(*state_->training, k, 0));
    return models;
  })[target - 1];
}

std::string JointModel::Encode() const {
  std::vector<SavedFit> fits;
  for (const TableModel& factor : factors()) fits.push_back(factor.Saved());
  for (int k = 1; k < size(); ++k) fits.push_back(Marginal(k).Saved());
  return EncodeFits(fits);
}

void JointModel::Save(const std::filesystem::path& path) const { io::WriteFile(path, Encode()); }

JointModel JointModel::Parse(std::string_view bytes) {
  const auto state = std::make_shared<State>();
  std::vector<SavedFit> fits = ParseFits(bytes);
  std::vector<TableModel> marginals;
  for (std::size_t k = 0; k < fits.size(); ++k)
    (2 * k < fits.size() ? state->factors : marginals)
        .push_back(TableModel::From(std::move(fits[k])));
  (void)state->marginals.Get([&] { return std::move(marginals); });
  return JointModel(state);
}

JointModel JointModel::Load(const std::filesystem::path& path) {
  const std::string bytes = ReadFitFile(path);
  return WithContext(io::DisplayName(path), [&] { return Parse(bytes); });
}

JointRows JointModel::Read(table::Frame frame, const table::Spelling& more) const {
  const auto has = [names = frame.Names()](const std::string& name) {
    return table::FindColumn(names, name).has_value();
  };
  // The last factor's givens are the givens and the other targets.
  const bool all = std::ranges::all_of(TargetNames(), has);
  NewRows read = (all ? factors().back() : first()).Read(std::move(frame), more);
  const std::size_t givens = first().schema().given.size();
  if (!all) return {std::move(read.given), {}, std::move(read.notes)};
  if (size() == 1) {
    const auto column = [](std::vector<double> values) { return Queries{1, std::move(values)}; };
    return {std::move(read.given), std::move(read.target).transform(column), std::move(read.notes)};
  }
  Require(read.target.has_value(), "the target {:?} is named like a given", TargetNames().back());
  JointRows rows{{givens}, Queries{factors().size()}, std::move(read.notes)};
  for (std::size_t i = 0; i < read.given.size(); ++i) {
    rows.given.values.append_range(read.given.Row(i).first(givens));
    rows.targets->values.append_range(read.given.Row(i).subspan(givens));
    rows.targets->values.push_back((*read.target)[i]);
  }
  return rows;
}

void JointModel::ForEachFactor(
    const Queries& given, const Queries& targets,
    const std::function<void(int, std::size_t, const Answer&)>& visit) const {
  Require(targets.givens == factors().size() && targets.size() == given.size(),
          "each row needs a value for each of the {} targets", size());
  for (int k = 0; k < size(); ++k) {
    Queries points{given.givens + k};
    for (std::size_t i = 0; i < given.size(); ++i) {
      points.values.append_range(given.Row(i));
      points.values.append_range(targets.Row(i).first(k));
    }
    factors()[k].ForEachAnswer(points, {},
                               [&](const Answer& answer, std::span<const std::size_t> rows) {
                                 for (const std::size_t row : rows) visit(k, row, answer);
                               });
  }
}

std::vector<double> JointModel::Sample(const Queries& given, std::size_t count,
                                       Random& random) const {
  if (size() == 1) return first().Sample(given, count, random);
  constexpr std::size_t kDrawsAtOnce = 1 << 14;
  const std::size_t width = factors().size();
  Require(count <= kMaxDraws / width / std::max<std::size_t>(1, given.size()),
          "there are over {} draws", kMaxDraws);
  std::vector<double> draws;
  draws.reserve(given.size() * count * width);
  bool missing = false;
  for (std::size_t begin = 0; begin < given.size() * count; begin += kDrawsAtOnce) {
    CheckInterrupt();
    Queries points{given.givens};
    Queries levels{width};  // Each becomes the quantile at it.
    for (std::size_t i = begin; i < std::min(begin + kDrawsAtOnce, given.size() * count); ++i) {
      if (i % count == 0) missing = first().StatusAt(given[i / count]) == Status::kMissing;
      points.values.append_range(given.Row(i / count));
      for (std::size_t k = 0; k < width; ++k)
        levels.values.push_back(missing ? NAN : random.Uniform());
    }
    ForEachFactor(points, levels, [&](int k, std::size_t row, const Answer& answer) {
      double& value = levels.values[row * width + k];
      value = answer.Quantile(value);
    });
    draws.append_range(levels.values);
  }
  return draws;
}

std::vector<double> JointModel::LogLikelihoods(const Queries& given, const Queries& targets) const {
  std::vector<double> sums(given.size());
  ForEachFactor(given, targets, [&](int k, std::size_t row, const Answer& answer) {
    sums[row] += answer.LogLikelihood(targets.Row(row)[k]);
  });
  return sums;
}

std::vector<std::string> JointModel::TargetNames() const {
  std::vector<std::string> names;
  for (const TableModel& factor : factors()) names.push_back(factor.schema().target.name);
  return names;
}

std::span<const TableModel> JointModel::factors() const { return state_->factors; }

const table::Notes& JointModel::notes() const { return state_->notes; }

const JointModel::Training* JointModel::training() const {
  return state_->training ? &*state_->training : nullptr;
}

}  // namespace condop::estimator
