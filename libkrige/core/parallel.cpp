#include "libkrige/core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

namespace krige {
namespace {

thread_local void (*thread_checkpoint)() = nullptr;

}  // namespace

void set_checkpoint(void (*checkpoint)()) { thread_checkpoint = checkpoint; }

void release_threads() { omp_pause_resource_all(omp_pause_soft); }

int thread_count() { return omp_get_max_threads(); }

void set_thread_count(int threads) { omp_set_num_threads(threads); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count <= 1 || omp_in_parallel() != 0) {
    for (std::size_t i = 0; i < count; ++i) body(i);
    return;
  }
  std::exception_ptr failure;
  std::atomic<std::size_t> first_failed = count;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < count; ++i) {
    if (i > first_failed) continue;
    try {
      if (thread_checkpoint != nullptr) thread_checkpoint();
      body(i);
    } catch (...) {
#pragma omp critical
      if (i < first_failed) {
        first_failed = i;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_chunks(std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for((count + chunk - 1) / chunk,
               [&](std::size_t i) { body(i * chunk, std::min(count, (i + 1) * chunk)); });
}

}  // namespace krige
