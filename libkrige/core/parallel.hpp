#pragma once

#include <cstddef>
#include <functional>

namespace krige {

/// The number of threads that parallel work started from this thread will use.
int thread_count();
void set_thread_count(int threads);

/// Calls `body(i)` for each i below `count`, in any order. Rethrows the exception of the lowest i that
/// threw. Inside another parallel loop it runs on the calling thread.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls `body(begin, end)` on consecutive chunks. They depend on `chunk` alone, so sums that are kept for
/// each chunk do not depend on the thread count.
void parallel_chunks(std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t begin, std::size_t end)>& body);

}  // namespace krige
