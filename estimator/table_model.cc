#include "estimator/table_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/lazy.h"
#include "base/parallel.h"
#include "estimator/tables/default_givens.h"
#include "estimator/tables/typical_points.h"
#include "io/file.h"
#include "io/terminal/patient_progress.h"
#include "table/names.h"

namespace condop::estimator {
namespace {

bool Missing(std::span<const double> given, const ConditionalDensity& density) {
  // A fit of format 1 has no copula to fill in from.
  const auto lacking = std::ranges::count_if(given, [](double value) { return std::isnan(value); });
  return lacking == std::ssize(given) || (lacking > 0 && !density.state().method.copula);
}

Queries ByRow(std::span<const std::vector<double>* const> columns) {
  Queries queries{columns.size(), std::vector<double>(columns.size() * columns[0]->size())};
  for (std::size_t a = 0; a < columns.size(); ++a) {
    for (std::size_t i = 0; i < columns[a]->size(); ++i)
      queries.values[i * columns.size() + a] = (*columns[a])[i];
  }
  return queries;
}

void AddNotes(const ConditionalDensity& density, const table::Schema& schema, table::Notes& notes) {
  for (int a = 0; a < density.givens(); ++a) {
    if (!density.given(a).constant()) continue;
    notes.push_back({fmt::format(
        "{} is the same in every row, so {} {}", schema.given[a].name,
        density.givens() == 1 ? "this is the unconditional distribution of" : "it says nothing of",
        schema.target.name)});
  }
  if (const std::int64_t remote = density.target_facts().remote_rows; remote > 0) {
    notes.push_back({fmt::format(
        "{} of the values of {} lie very far from the rest, and count only as lying in a tail",
        remote, schema.target.name)});
  }
}

}  // namespace

struct TableModel::State {
  // What refitting needs.
  struct Training {
    Samples rows;
    Options options;
    RowOrder order;

    [[nodiscard]] std::vector<bool> Categories() const {
      return options.Categories(rows.given.size());
    }
    [[nodiscard]] Options Reporting(std::string note) const {
      Options copy = options;
      copy.progress = io::PatientProgress(std::move(note));
      return copy;
    }
  };

  State(TableFacts facts, ConditionalDensity density)
      : facts(std::move(facts)), density(std::move(density)) {}

  [[nodiscard]] const Training& TrainingFor(std::string_view what) const {
    Require(training.has_value(),
            "{} the table's rows, and a saved fit has none; fit the table again", what);
    return *training;
  }

  [[nodiscard]] const Bands& FitBands() const {
    return bands.Get([&] {
      const Training& own = TrainingFor("bands need");
      return Bands(density, own.rows, own.Reporting("refits for the bands"),
                   FindUnits(own.rows, own.Categories(), own.order));
    });
  }

  [[nodiscard]] Status StatusAt(const Point& given) const {
    if (Missing(given, density)) return Status::kMissing;
    return density.Extrapolates(given) ? Status::kExtrapolated : Status::kOk;
  }

  void Answers(std::span<const Point> points, std::optional<double> confidence,
               const std::function<void(std::size_t, Answer)>& visit) const {
    std::vector<Point> present;
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (Missing(points[i], density)) {
        visit(i, {Status::kMissing});
        continue;
      }
      if (density.exposure()) CheckExposures(std::span(points[i]).last(1));
      present.push_back(points[i]);
      places.push_back(i);
    }
    density.state().method.ForEach(present, [&](std::size_t k, operators::Univariate p) {
      Answer answer{StatusAt(present[k]), std::move(p)};
      if (confidence) answer.band = FitBands().At(present[k], *confidence);
      visit(places[k], std::move(answer));
    });
  }

  TableFacts facts;
  ConditionalDensity density;
  std::optional<Training> training;
  std::string operator_sha256;  // Of a saved fit. Hashing would slow a fresh one.
  table::Notes notes;
  Lazy<Bands> bands;
};

TableModel TableModel::Fit(table::Frame frame, const FitOptions& options) {
  return WithContext(std::string(frame.origin.name), [&] {
    table::Notes notes;
    FitOptions named = options;
    if (named.given.empty()) named.given = DefaultGivens(frame, options, notes);
    if (!options.exposure.empty()) {
      if (const auto listed = table::FindColumn(named.given, options.exposure))
        named.given.erase(named.given.begin() + static_cast<std::ptrdiff_t>(*listed));
      named.given.push_back(options.exposure);
    }
    CheckGivenCount(named.given.size());
    TrainingTable table = ReadTrainingTable(std::move(frame), named, notes);
    return FitRows(std::move(table), options, std::move(notes));
  });
}

TableModel TableModel::Fit(TrainingTable table, const FitOptions& options) {
  CheckGivenCount(table.schema.given.size());
  Require(table.schema.given.size() == table.rows.given.size(),
          "the schema has other givens than the rows");
  return FitRows(std::move(table), options, {});
}

TableModel TableModel::FitRows(TrainingTable table, const FitOptions& options, table::Notes notes) {
  const int givens = static_cast<int>(table.schema.given.size());
  Options plain{options.target_type, options.bounds, {},
                options.model,       options.effort, io::PatientProgress("steps of the networks")};
  plain.exposure = !options.exposure.empty();
  for (int a = 0; a < givens; ++a)
    plain.category[a] = table.schema.given[a].kind == table::Kind::kCategory;
  const std::int64_t usable = table.rows.size() - std::ranges::count(table.rows.weight, 0.0);
  RowOrder order(table.rows, std::move(table.groups));
  Samples rows = Prepared(std::move(table.rows), plain);
  ConditionalDensity density = ConditionalDensity::OfPrepared(rows, plain);
  if (rows.size() < usable) {
    notes.push_back(
        {fmt::format("rows repeat more than chance explains, so the {} count as {} "
                     "weighted ones, and the effective sample size is {:.1f}",
                     usable, rows.size(), rows.EffectiveRows())});
  }
  AddNotes(density, table.schema, notes);
  TableFacts facts{std::move(table.schema), options.target_type, options.bounds,
                   table.rows_left_out, TypicalPoints(rows, density)};
  auto state = std::make_shared<State>(std::move(facts), std::move(density));
  plain.progress = nullptr;
  state->training = {std::move(rows), std::move(plain), std::move(order)};
  state->notes = std::move(notes);
  return TableModel(std::move(state));
}

SavedFit TableModel::Saved() const { return {facts(), OperatorSha256(), density().state()}; }

std::string TableModel::Encode() const { return EncodeFits({Saved()}); }

void TableModel::Save(const std::filesystem::path& path) const { io::WriteFile(path, Encode()); }

TableModel TableModel::Parse(std::string_view bytes) {
  std::vector<SavedFit> fits = ParseFits(bytes);
  Require(fits.size() == 1, "the saved fit has several targets, so it is a JointModel");
  return From(std::move(fits[0]));
}

TableModel TableModel::From(SavedFit fit) {
  auto state = std::make_shared<State>(std::move(fit.table),
                                       ConditionalDensity::From(std::move(fit.density)));
  state->operator_sha256 = std::move(fit.operator_sha256);
  return TableModel(std::move(state));
}

TableModel TableModel::Load(const std::filesystem::path& path) {
  const std::string bytes = ReadFitFile(path);
  return WithContext(io::DisplayName(path), [&] { return Parse(bytes); });
}

bool TableModel::IsSaved(const std::filesystem::path& path) {
  std::error_code absent;
  if (path == "-" || !std::filesystem::is_regular_file(path, absent)) return false;
  std::string start;
  io::InputFile(path).AppendTo(start, kFitMagic.size());
  return start == kFitMagic;
}

NewRows TableModel::Read(table::Frame frame, const table::Spelling& more) const {
  return WithContext(std::string(frame.origin.name), [&] {
    const std::size_t givens = schema().given.size();
    const std::vector<std::string> names = frame.Names();
    const std::optional<std::size_t> target = table::FindColumn(names, schema().target.name);
    // A given's name may differ from the target's in letter case alone.
    const bool has_target =
        target && std::ranges::none_of(schema().given, [&](const table::Field& field) {
          return table::FindColumn(names, field.name) == target;
        });
    NewRows rows;
    std::vector<table::Column> columns = schema().Read(
        std::move(frame), std::vector(has_target ? 1 : 0, schema().target.name), more, rows.notes);
    std::vector<const std::vector<double>*> values;
    for (std::size_t a = 0; a < givens; ++a) values.push_back(&columns[a].values);
    if (density().exposure())
      WithContext(columns[givens - 1].name, [&] { CheckExposures(*values.back()); });
    rows.given = ByRow(values);
    if (has_target) rows.target = std::move(columns.back().values);
    return rows;
  });
}

Status TableModel::StatusAt(const Point& given) const { return state_->StatusAt(given); }

Answer TableModel::At(const Point& given, std::optional<double> confidence) const {
  Answer answer;
  state_->Answers({&given, 1}, confidence,
                  [&](std::size_t, Answer own) { answer = std::move(own); });
  return answer;
}

void TableModel::ForEachAnswer(
    const Queries& queries, std::optional<double> confidence,
    const std::function<void(const Answer&, std::span<const std::size_t>)>& visit) const {
  if (confidence) (void)state_->FitBands();  // Once, and not by each thread.
  ForEachBatch(queries, [&](const QueryBatch& batch) {
    state_->Answers(batch.points, confidence, [&](std::size_t i, const Answer& answer) {
      CheckInterrupt();
      visit(answer, batch.rows[i]);
    });
  });
}

std::vector<double> TableModel::Sample(const Queries& queries, std::size_t count,
                                       Random& random) const {
  constexpr std::int64_t kTaskDraws = 1 << 14;
  Require(count <= kMaxDraws / std::max<std::size_t>(1, queries.size()), "there are over {} draws",
          kMaxDraws);
  std::vector<double> draws;
  draws.reserve(queries.size() * count);
  for (std::size_t row = 0; row < queries.size(); ++row) {
    const bool missing = Missing(queries.Row(row), density());
    for (std::size_t k = 0; k < count; ++k) {
      if (draws.size() % kTaskDraws == 0) CheckInterrupt();
      draws.push_back(missing ? NAN : random.Uniform());
    }
  }
  ForEachAnswer(queries, {}, [&](const Answer& answer, std::span<const std::size_t> rows) {
    ParallelRanges(static_cast<std::int64_t>(rows.size() * count), kTaskDraws,
                   [&](std::size_t begin, std::size_t end) {
                     for (std::size_t k = begin; k < end; ++k) {
                       double& draw = draws[rows[k / count] * count + k % count];
                       draw = answer.Quantile(draw);
                     }
                   });
  });
  return draws;
}

double TableModel::Score(table::Frame frame, const std::string& weights,
                         table::Notes& notes) const {
  const Samples test = WithContext(std::string(frame.origin.name), [&] {
    return ReadTestRows(std::move(frame), schema(), density().exposure(), weights, notes);
  });
  std::vector<const std::vector<double>*> columns;
  for (const std::vector<double>& column : test.given) columns.push_back(&column);
  std::vector<double> terms(test.size());
  ForEachAnswer(ByRow(columns), {}, [&](const Answer& answer, std::span<const std::size_t> rows) {
    for (const std::size_t row : rows) terms[row] = answer.LogLikelihood(test.target[row]);
  });
  double sum = 0;
  double total = 0;
  for (std::int64_t i = 0; i < test.size(); ++i) {
    sum += test.Weight(i) * terms[i];
    total += test.Weight(i);
  }
  return sum / total;
}

Diagnostics TableModel::Check(HoldOut split) const {
  const State::Training& own = state_->TrainingFor("a check needs");
  Require(own.order.groups.empty() || split == HoldOut::kAuto || split == HoldOut::kGroups,
          "the groups decide what is held out, so the split cannot be {}", NameOf(split));
  return Diagnose(own.rows, own.Categories(), FitterFor(own.options), {},
                  io::PatientProgress("folds checked"),
                  FindUnits(own.rows, own.Categories(), own.order, split));
}

Diagnostics TableModel::Check(table::Frame test, const std::string& weights, table::Notes& notes,
                              HoldOut split) const {
  const State::Training& own = state_->TrainingFor("a check needs");
  return Diagnose(own.rows, own.Reporting("folds checked"),
                  WithContext(std::string(test.origin.name),
                              [&] {
                                return ReadTestRows(std::move(test), schema(), density().exposure(),
                                                    weights, notes);
                              }),
                  split);
}

const TableFacts& TableModel::facts() const { return state_->facts; }

const ConditionalDensity& TableModel::density() const { return state_->density; }

const Samples* TableModel::rows() const {
  return state_->training ? &state_->training->rows : nullptr;
}

const table::Notes& TableModel::notes() const { return state_->notes; }

std::string TableModel::OperatorSha256() const {
  if (!state_->training) return state_->operator_sha256;
  const auto& direct = density().state().method.direct;
  return state_->training->options.model
      .value_or(Pretrained::Shipped(direct ? static_cast<int>(direct->givens()) : kMaxGridGivens))
      .Hash();
}

}  // namespace condop::estimator
