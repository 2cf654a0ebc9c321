#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace krige::simd {

/// Arrays are handled in runs of this many numbers, whatever the processor's vectors hold.
constexpr std::size_t kLanes = 8;
/// Columns in a panel of a `Matrix`, and targets in a batch.
constexpr std::size_t kPanel = 32;

constexpr std::size_t round_up(std::size_t count, std::size_t step) {
  return (count + step - 1) / step * step;
}

/// Starts on a cache line, and leaves numbers unset on `resize`, since most are about to be written.
template <typename T>
struct CacheLineAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name
  static constexpr std::align_val_t kAlignment{64};

  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), kAlignment)); }
  void deallocate(T* block, std::size_t /*count*/) { ::operator delete(block, kAlignment); }
  void construct(T* /*place*/) {}
  void construct(T* place, const T& value) { *place = value; }
  bool operator==(const CacheLineAllocator&) const = default;
};

using Buffer = std::vector<double, CacheLineAllocator<double>>;

}  // namespace krige::simd
