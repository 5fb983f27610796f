#include "neural/ranks.h"

#include <mpi.h>

#include <algorithm>
#include <cstdlib>

namespace condop::neural {
namespace {

struct Job {
  int rank = 0;
  int ranks = 1;
  int rank_on_host = 0;
};

Job& ThisJob() {
  static Job job;
  return job;
}

// MPI counts in int.
template <class T, class Send>
void InPieces(std::span<T> values, const Send& send) {
  constexpr std::size_t kMost = 1 << 28;
  for (std::size_t first = 0; Ranks() > 1 && first < values.size(); first += kMost) {
    send(&values[first], static_cast<int>(std::min(kMost, values.size() - first)));
  }
}

template <class T>
void Sum(std::span<T> values, MPI_Datatype type) {
  InPieces(values, [&](T* start, int count) {
    MPI_Allreduce(MPI_IN_PLACE, start, count, type, MPI_SUM, MPI_COMM_WORLD);
  });
}

}  // namespace

int RunOnRanks(const std::function<int()>& work) {
  // Both mpirun and srun --mpi=pmix set this.
  if (std::getenv("PMIX_RANK") == nullptr) return work();
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  Job& job = ThisJob();
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.ranks);
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, job.rank, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &job.rank_on_host);
  MPI_Comm_free(&host);
  const int status = work();
  MPI_Finalize();
  job = {};
  return status;
}

int Rank() { return ThisJob().rank; }

int Ranks() { return ThisJob().ranks; }

int RankOnHost() { return ThisJob().rank_on_host; }

std::pair<std::int64_t, std::int64_t> OwnShare(std::int64_t count) {
  return {count * Rank() / Ranks(), count * (Rank() + 1) / Ranks()};
}

void SumOverRanks(std::span<float> values) { Sum(values, MPI_FLOAT); }

void SumOverRanks(std::span<double> values) { Sum(values, MPI_DOUBLE); }

double MeanOverRanks(double value) {
  SumOverRanks({&value, 1});
  return value / Ranks();
}

std::string FromFirstRank(const std::function<std::string()>& make) {
  std::string bytes = Rank() == 0 ? make() : "";
  auto size = static_cast<double>(bytes.size());
  SumOverRanks({&size, 1});
  bytes.resize(static_cast<std::size_t>(size));
  InPieces(std::span(bytes),
           [](char* start, int count) { MPI_Bcast(start, count, MPI_CHAR, 0, MPI_COMM_WORLD); });
  return bytes;
}

}  // namespace condop::neural
