#include "tools/krige/launch.hpp"

#include <dlfcn.h>
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "libkrige/core/error.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/simd/targets.hpp"

namespace krige::cli {
namespace {

/// By default OpenMP's idle threads spin for milliseconds, and on a busy computer a fit then takes thirty
/// times as long. OpenMP reads its settings before `main`.
[[gnu::constructor(101)]] void spin_only_briefly() {
  if (std::getenv("OMP_WAIT_POLICY") == nullptr) setenv("GOMP_SPINCOUNT", "1000", 0);
}

/// GDAL loads OpenBLAS, whose idle threads then spin through the first tenth of a second. They restart if
/// needed.
[[gnu::constructor(101)]] void stop_blas_threads() {
  if (void* stop = dlsym(RTLD_DEFAULT, "blas_thread_shutdown_")) reinterpret_cast<int (*)()>(stop)();
}

/// By default the memory of one tile goes back to the system, which must then clear it for the next.
[[gnu::constructor(101)]] void reuse_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

int from_mpirun(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? 0 : static_cast<int>(std::strtol(text, nullptr, 10));
}

/// Instruction sets round differently, and processes whose fits parted ways would wait for each other for
/// ever.
void agree_on_instruction_set(Team& team) {
  const std::vector<std::string> own = simd::instruction_sets();
  const std::vector<Message> counts = team.exchange({static_cast<double>(own.size())});
  const auto fewest = static_cast<std::size_t>(std::min_element(counts.begin(), counts.end())->front());
  if (fewest < own.size()) simd::use_instruction_set(own[own.size() - fewest]);
}

}  // namespace

bool is_follower() { return from_mpirun("OMPI_COMM_WORLD_RANK") > 0; }

Team& join_team() {
  const int processes = from_mpirun("OMPI_COMM_WORLD_SIZE");
  const int processes_here = std::max(1, from_mpirun("OMPI_COMM_WORLD_LOCAL_SIZE"));
  if (processes <= 1) return Team::alone();
  // On one computer, messages go through shared memory. Loading the drivers of fast networks, only to find
  // that out, takes a fifth of a second.
  if (processes_here == processes) setenv("OMPI_MCA_pml", "ob1", 0);
  // Open MPI's own plug-ins need its symbols to be global.
  void* module = dlopen("libkrige_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  void* entry = module == nullptr ? nullptr : dlsym(module, "krige_mpi_team");
  if (entry == nullptr) {
    throw Error(
        "this krige cannot use MPI ({}). Build it with libopenmpi-dev installed, or run it without mpirun",
        dlerror());
  }
  Team& team = *reinterpret_cast<Team* (*)()>(entry)();
  agree_on_instruction_set(team);
  const int cores_each = static_cast<int>(std::thread::hardware_concurrency()) / processes_here;
  set_thread_count(std::clamp(cores_each, 1, thread_count()));
  return team;
}

}  // namespace krige::cli
