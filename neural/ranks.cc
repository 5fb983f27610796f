#include "neural/ranks.h"

#include <dlfcn.h>
#include <mpi.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.h"

namespace condop::neural {
namespace {

// Open MPI is loaded only under a launcher, so that a program runs where there is none.
void* Symbol(const char* name) {
  // Its plug-ins look for its symbols among the global ones.
  static void* const library = dlopen("libmpi.so.40", RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) {
    Refuse(
        "a launcher started this program, but Open MPI cannot be loaded: {}. Add its lib folder to "
        "LD_LIBRARY_PATH",
        dlerror());
  }
  void* const symbol = dlsym(library, name);
  Require(symbol != nullptr, "libmpi.so.40 has no {}, so it is not Open MPI's", name);
  return symbol;
}

#define CONDOP_MPI(function) reinterpret_cast<decltype(&(function))>(Symbol(#function))

// Open MPI's constants are the addresses of its variables.
template <class Handle>
Handle Constant(const char* name) {
  return static_cast<Handle>(Symbol(name));
}

MPI_Comm World() { return Constant<MPI_Comm>("ompi_mpi_comm_world"); }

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
void Sum(std::span<T> values, const char* type) {
  InPieces(values, [&](T* start, int count) {
    CONDOP_MPI(MPI_Allreduce)(MPI_IN_PLACE, start, count, Constant<MPI_Datatype>(type),
                              Constant<MPI_Op>("ompi_mpi_op_sum"), World());
  });
}

// Their copies could not reach each other, and each would take itself for the whole job.
void RefuseOtherLaunchers() {
  for (const char* variable : {"PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* const copies = std::getenv(variable);
    if (copies == nullptr || std::string_view(copies) == "1") continue;
    Refuse(
        "{0} is {1}, but the launcher has no PMIx. Use Open MPI's mpirun, or srun --mpi=pmix; for "
        "separate runs, unset {0}",
        variable, copies);
  }
}

}  // namespace

int RunOnRanks(const std::function<int()>& work) {
  // Both mpirun and srun --mpi=pmix set this.
  if (std::getenv("PMIX_RANK") == nullptr) {
    RefuseOtherLaunchers();
    return work();
  }
  int provided = 0;
  CONDOP_MPI(MPI_Init_thread)(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  Job& job = ThisJob();
  CONDOP_MPI(MPI_Comm_rank)(World(), &job.rank);
  CONDOP_MPI(MPI_Comm_size)(World(), &job.ranks);
  MPI_Comm host = nullptr;
  CONDOP_MPI(MPI_Comm_split_type)(World(), MPI_COMM_TYPE_SHARED, job.rank,
                                  Constant<MPI_Info>("ompi_mpi_info_null"), &host);
  CONDOP_MPI(MPI_Comm_rank)(host, &job.rank_on_host);
  CONDOP_MPI(MPI_Comm_free)(&host);
  const int status = work();
  CONDOP_MPI(MPI_Finalize)();
  job = {};
  return status;
}

int Rank() { return ThisJob().rank; }

int Ranks() { return ThisJob().ranks; }

int RankOnHost() { return ThisJob().rank_on_host; }

std::pair<std::int64_t, std::int64_t> OwnShare(std::int64_t count) {
  return {count * Rank() / Ranks(), count * (Rank() + 1) / Ranks()};
}

void SumOverRanks(std::span<float> values) { Sum(values, "ompi_mpi_float"); }

void SumOverRanks(std::span<double> values) { Sum(values, "ompi_mpi_double"); }

double MeanOverRanks(double value) {
  SumOverRanks({&value, 1});
  return value / Ranks();
}

std::string FromFirstRank(const std::function<std::string()>& make) {
  std::string bytes = Rank() == 0 ? make() : "";
  auto size = static_cast<double>(bytes.size());
  SumOverRanks({&size, 1});
  bytes.resize(static_cast<std::size_t>(size));
  InPieces(std::span(bytes), [](char* start, int count) {
    CONDOP_MPI(MPI_Bcast)(start, count, Constant<MPI_Datatype>("ompi_mpi_char"), 0, World());
  });
  return bytes;
}

}  // namespace condop::neural
