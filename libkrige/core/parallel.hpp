#pragma once

#include <cstddef>
#include <functional>

namespace krige {

/// The number of threads that parallel work started from this thread will use.
int thread_count();
void set_thread_count(int threads);

/// Parallel loops that this thread starts call `checkpoint` on it between their steps, until it is set to
/// null. It may throw, which cancels work that reports no progress.
void set_checkpoint(void (*checkpoint)());

/// Ends this thread's idle workers, which a forked process would wait for in vain. New ones start as needed.
void release_threads();

/// Calls `body(i)` for each i below `count`, in any order. Rethrows the exception of the lowest i that
/// threw. Inside another parallel loop it runs on the calling thread.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls `body(begin, end)` on consecutive chunks. They depend on `chunk` alone, so sums that are kept for
/// each chunk do not depend on the thread count.
void parallel_chunks(std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t begin, std::size_t end)>& body);

}  // namespace krige
