#include "experiments/pretraining/simulations.h"

#include <algorithm>
#include <boost/hash2/sha2.hpp>

#include "base/error.h"
#include "estimator/conditional_density.h"
#include "estimator/tables/rows.h"
#include "io/file.h"
#include "io/table.h"

namespace condop::experiments {
namespace {

Simulation Read(const std::filesystem::path& path, const estimator::FitOptions& options) {
  table::Frame frame = io::ReadFrame(path, options.Columns());
  return WithContext(path.string(), [&] {
    table::Notes notes;
    const estimator::TrainingTable table = ReadTrainingTable(std::move(frame), options, notes);
    const table::Schema& schema = table.schema;
    const estimator::Samples& rows = table.rows;
    // The operator's own givens are never missing.
    const auto complete = [&](std::int64_t i) {
      return !std::isnan(rows.given[0][i] + rows.given.back()[i]);
    };
    const estimator::Samples samples = Checked(rows.Where(complete), {}, kFewestSimulatedRows);
    Simulation simulation;
    for (std::size_t a = 0; a < schema.given.size(); ++a)
      simulation.category[a] = schema.given[a].kind == table::Kind::kCategory;
    for (const std::int64_t i : estimator::Shuffled(samples.size(), 0)) {
      const auto [first, second] = GridPointAt(samples, i);
      simulation.rows.push_back({samples.target[i], first, second});
    }
    return simulation;
  });
}

}  // namespace

Simulations ReadSimulations(const std::filesystem::path& folder, const std::string& target,
                            const std::vector<std::string>& given) {
  RequireWithin("the number of given columns", std::ssize(given), 1, estimator::kMaxGridGivens);
  std::vector<std::filesystem::path> paths;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder)) {
    const std::string extension = io::Extension(path);
    if ((extension == ".csv" || extension == ".tsv") && !path.filename().string().starts_with('.'))
      paths.push_back(path);
  }
  Require(!paths.empty(), "{} holds no .csv or .tsv file", folder.string());
  std::ranges::sort(paths);

  const estimator::FitOptions options{target, given};
  Simulations simulations{.givens = static_cast<int>(given.size())};
  boost::hash2::sha2_256 hash;
  for (std::size_t k = 0; k < paths.size(); ++k) {
    Simulation simulation = Read(paths[k], options);
    hash.update(simulation.rows.data(), simulation.rows.size() * sizeof(Row));
    if (paths.size() < 8) {
      const auto quarter = simulation.rows.end() - std::ssize(simulation.rows) / 4;
      simulations.validation.push_back({{quarter, simulation.rows.end()}, simulation.category});
      simulation.rows.erase(quarter, simulation.rows.end());
    }
    (k % 8 == 7 ? simulations.validation : simulations.training).push_back(std::move(simulation));
  }
  simulations.fingerprint = to_string(hash.result());
  return simulations;
}

}  // namespace condop::experiments
