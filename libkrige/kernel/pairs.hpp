#pragma once

#include <cstddef>
#include <span>

#include "libkrige/simd/buffer.hpp"

namespace krige {

/// Arrays of equal length, `stride` apart.
struct Arrays {
  double* first = nullptr;
  std::size_t stride = 0;

  double* operator[](std::size_t k) const { return first + k * stride; }
  explicit operator bool() const { return first != nullptr; }
  /// The same arrays, less their first `items` numbers.
  [[nodiscard]] Arrays after(std::size_t items) const {
    return {first != nullptr ? first + items : nullptr, stride};
  }
};

/// A run of pairs of points x and x'.
struct Pairs {
  std::size_t count = 0;  ///< A multiple of `simd::kLanes`.
  // An array for each coordinate, and then one for each `Attribute`, which is filled only if the kernel reads
  // it.
  Arrays lags{};            ///< x - x'.
  Arrays starts{};          ///< x. Its coordinates are filled only if the kernel is not stationary.
  bool with_noise = false;  ///< Each pair is a sample with itself, and so has the nugget.
  /// Asks for the average over x' plus each of these offsets. Only for a kernel that `is_stationary_sum`,
  /// with no derivatives, and whole panels of pairs.
  std::span<const double> offsets{};
  const double* passage = nullptr;  ///< If given, the factor that faults put on all but the errors.
};

/// Where to write a kernel's values and, unless `derivatives` is empty, an array for each of its `unknowns`.
struct KernelOutput {
  double* values;
  Arrays derivatives{};

  [[nodiscard]] KernelOutput after(std::size_t items) const {
    return {values + items, derivatives.after(items)};
  }
};

/// Memory that a hot loop reuses. Keep it `thread_local`.
class Scratch {
 public:
  Arrays arrays(std::size_t number, std::size_t length) {
    // Strides of a power of two would compete for the same few cache sets.
    const std::size_t stride = simd::round_up(length, simd::kLanes) | simd::kLanes;
    if (buffer_.size() < number * stride) buffer_ = simd::Buffer(number * stride);
    return {buffer_.data(), stride};
  }

 private:
  simd::Buffer buffer_;
};

}  // namespace krige
