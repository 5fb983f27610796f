#include "estimator/tables/fit_file.h"

#include <algorithm>

#include "base/error.h"
#include "io/archive.h"
#include "io/file.h"

// These lists are the format. A change to one is a new version, which reads the old ones by
// asking archive.version().

namespace condop::operators {

void Fields(auto& archive, Interval& s) {
  archive(s.lower, s.upper);
  Require(s.lower <= s.upper, "an interval's ends are out of order");
}

void Fields(auto& archive, Domain& s) {
  archive(s.bounds, s.step);
  Require(s.step >= 0 && s.step < 1e15 && s.step == std::round(s.step),
          "the step of the counts is wrong");
}

}  // namespace condop::operators

namespace Eigen {

void Fields(auto& archive, condop::estimator::Matrix& s) {
  auto rows = static_cast<std::uint32_t>(s.rows());
  auto columns = static_cast<std::uint32_t>(s.cols());
  std::vector<float> values(s.data(), s.data() + s.size());
  archive(rows, columns, values);
  if constexpr (std::is_same_v<decltype(archive), condop::io::ArchiveReader&>) {
    condop::Require(
        std::uint64_t{rows} * columns == values.size() && std::max(rows, columns) <= 1'000'000,
        "a matrix has the wrong size");
    s = condop::estimator::Matrix::Map(values.data(), rows, columns);
  }
}

}  // namespace Eigen

namespace condop::table {

void Fields(auto& archive, Field& s) { archive(s.name, s.kind, s.levels, s.decimal); }
void Fields(auto& archive, Spelling& s) { archive(s.missing, s.decimal); }
void Fields(auto& archive, Schema& s) { archive(s.target, s.given, s.weights, s.spelling); }

}  // namespace condop::table

namespace condop::estimator {

void Fields(auto& archive, ColumnSummary::Knot& s) { archive(s.value, s.below, s.through); }
void Fields(auto& archive, ColumnSummary& s) { archive(s.knots, s.gaps, s.category, s.bandwidth); }
void Fields(auto& archive, Support::Cell& s) { archive(s.first, s.second, s.rows); }
void Fields(auto& archive, Support& s) { archive(s.given, s.rank_cells, s.cells); }
void Fields(auto& archive, Categories& s) { archive(s.levels, s.codes, s.one_by_one); }
void Fields(auto& archive, Segment& s) { archive(s.lower, s.part); }
void Fields(auto& archive, TargetFacts& s) {
  archive(s.point_masses, s.discrete, s.resolution, s.remote_rows);
  if (archive.version() >= 3) archive(s.whole);
}

void Fields(auto& archive, LogDensitySpline::Reference& s) { archive(s.nodes, s.density); }
void Fields(auto& archive, LogDensitySpline::Layer& s) {
  archive(s.target_cells, s.given_cells, s.coefficients);
}
void Fields(auto& archive, LogDensitySpline::State& s) { archive(s.target, s.given, s.layers); }
void Fields(auto& archive, LocationSpline::Axis& s) {
  archive(s.centre, s.scale, s.range, s.stretched);
}
void Fields(auto& archive, LocationSpline& s) {
  archive(s.axes, s.knots, s.centre, s.scale, s.range, s.coefficients);
}
void Fields(auto& archive, Bend& s) { archive(s.centre, s.scale, s.amount); }
void Fields(auto& archive, MixtureConditional::Axis& s) {
  archive(s.categories, s.typical, s.constant);
}
void Fields(auto& archive, MixtureConditional::View& s) { archive(s.bend, s.density); }
void Fields(auto& archive, MixtureConditional::Residual& s) {
  archive(s.location, s.density, s.share);
}
void Fields(auto& archive, MixtureConditional::Part& s) { archive(s.bounds, s.views, s.residual); }
void Fields(auto& archive, MixtureConditional& s) {
  archive(s.axes, s.segments, s.labels, s.parts, s.facts);
  if (archive.version() >= 3) archive(s.factors);
}

void Fields(auto& archive, Curve& s) { archive(s.knots, s.values, s.slopes); }
void Fields(auto& archive, LevelEffects::Level& s) {
  archive(s.first, s.second, s.effect, s.variance);
}
void Fields(auto& archive, LevelEffects& s) { archive(s.levels, s.new_variance); }
void Fields(auto& archive, Surface::Spline& s) { archive(s.a, s.b, s.tilt, s.level, s.curve); }
void Fields(auto& archive, Surface::Effects& s) { archive(s.a, s.b, s.effects); }
void Fields(auto& archive, Surface& s) { archive(s.constant, s.splines, s.effects); }
void Fields(auto& archive, BoxCox& s) { archive(s.power, s.centre, s.reach, s.scale); }
void Fields(auto& archive, LocationScale& s) {
  archive(s.transform, s.location, s.log_scale, s.range, s.least_log_scale);
}
void Fields(auto& archive, TailBalance& s) {
  for (TailBalance::Tail& tail : s.tails) archive(tail.start, tail.reach, tail.theta);
}
void Fields(auto& archive, DirectConditional::Frame& s) {
  archive(s.model, s.residual, s.weight, s.balance);
}
void Fields(auto& archive, DirectConditional& s) {
  archive(s.plain);
  if (archive.version() >= 3) archive(s.standardised);
}

void Fields(auto& archive, TargetGrid& s) { archive(s.lower, s.upper, s.edges); }
void Fields(auto& archive, InputEncoder::Number& s) {
  archive(s.given, s.median, s.scale, s.mean, s.deviation, s.flag);
}
void Fields(auto& archive, InputEncoder::Category& s) { archive(s.given, s.levels, s.features); }
void Fields(auto& archive, InputEncoder& s) { archive(s.numbers, s.categories); }
void Fields(auto& archive, MixtureNetwork& s) {
  archive(s.minor, s.frequencies, s.phases);
  for (int l = 0; l < MixtureNetwork::kLayers; ++l) archive(s.weights[l], s.biases[l]);
}
void Fields(auto& archive, Tree& s) {
  archive(s.feature, s.threshold, s.next, s.starts, s.cells, s.weights);
}
void Fields(auto& archive, Forest& s) { archive(s.trees, s.kernel_weights); }
void Fields(auto& archive, AdditiveModel& s) { archive(s.curved, s.coefficients); }
void Fields(auto& archive, PooledConditional::State& s) {
  archive(s.facts, s.grid, s.encoder, s.networks, s.forest, s.additive_encoder, s.additive,
          s.location_weights, s.summaries, s.pool_weights, s.calibration, s.importance);
  if (archive.version() >= 3) archive(s.detail, s.direct, s.balance);
  if (archive.version() >= 5) archive(s.tabulated);
}
void Fields(auto& archive, Copula::Margin& s) { archive(s.quantiles, s.category, s.often_missing); }
void Fields(auto& archive, Copula& s) { archive(s.margins, s.precision, s.reach); }

void Fields(auto& archive, Rate& s) { archive(s.log_rate, s.log_means); }
void Fields(auto& archive, FittedMethod& s) {
  if (archive.version() == 1) {
    archive(s.direct.emplace());
    s.givens = static_cast<std::int32_t>(s.direct->givens());
    return;
  }
  archive(s.givens, s.direct, s.pooled, s.copula);
  if (archive.version() >= 3) archive(s.rate, s.exposures, s.domain);
}
void Fields(auto& archive, ConditionalDensity::State& s) {
  archive(s.effective_rows, s.target, s.support, s.method);
}
void Fields(auto& archive, TableFacts& s) {
  archive(s.schema, s.target_type, s.bounds, s.rows_left_out, s.typical_points);
}
void Fields(auto& archive, SavedFit& s) { archive(s.table, s.operator_sha256, s.density); }

void SavedFit::Validate() const {
  const std::vector<table::Field>& given = table.schema.given;
  Require(given.size() == density.support.given.size() && table.target_type <= TargetType::kCount &&
              !table.typical_points.empty() &&
              std::ranges::all_of(table.typical_points,
                                  [&](const Point& p) { return p.size() == given.size(); }),
          "its columns do not agree");
  for (std::size_t a = 0; a < given.size(); ++a) {
    Require(given[a].kind <= table::Kind::kCategory &&
                (given[a].kind == table::Kind::kCategory) == density.support.given[a].category,
            "the type of {:?} is wrong", given[a].name);
  }
}

namespace {

void CheckChain(const std::vector<SavedFit>& fits) {
  Require(fits.size() % 2 == 1, "it has {} parts", fits.size());
  const std::size_t targets = fits.size() / 2 + 1;
  for (std::size_t k = 1; k < fits.size(); ++k) {
    Require(fits[k].table.schema.given.size() ==
                fits[0].table.schema.given.size() + (k < targets ? k : 0),
            "its targets' givens do not agree");
  }
}

}  // namespace

std::string ReadFitFile(const std::filesystem::path& path) {
  io::InputFile file(path);
  std::string bytes;
  if (file.AppendTo(bytes, kFitMagic.size()) && bytes == kFitMagic) bytes += file.ReadRest();
  return bytes;
}

std::string EncodeFits(const std::vector<SavedFit>& fits) {
  io::ArchiveWriter archive(kFitFormatVersion);
  archive(fits);
  return io::Seal(kFitMagic, archive.envelope());
}

std::vector<SavedFit> ParseFits(std::string_view bytes) {
  constexpr std::string_view kDamaged = "the saved fit is truncated or damaged";
  Require(!bytes.empty(), "the file is empty, so not a saved fit");
  Require(bytes.starts_with(kFitMagic) || kFitMagic.starts_with(bytes),
          "not a saved fit, or damaged at its start");
  const io::Envelope envelope = WithContext(kDamaged, [&] { return io::Unseal(kFitMagic, bytes); });
  Require(envelope.version >= 1 && envelope.version <= kFitFormatVersion,
          "the saved fit has format version {}, and this release reads up to {}; upgrade condop",
          envelope.version, kFitFormatVersion);
  return WithContext(kDamaged, [&] {
    io::ArchiveReader archive(envelope);
    std::vector<SavedFit> fits;
    if (envelope.version >= 4) {
      archive(fits);
    } else {
      fits.push_back(archive.Read<SavedFit>());
    }
    CheckChain(fits);
    Require(archive.done(), "bytes follow its contents");
    return fits;
  });
}

}  // namespace condop::estimator
