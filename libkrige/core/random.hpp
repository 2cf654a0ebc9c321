#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <span>

namespace krige {

/// A random stream keyed by a seed and an item, never by thread, and the same on every platform.
/// The generator is SplitMix64 (Steele, Lea and Flood 2014).
class Random {
 public:
  explicit Random(std::uint64_t seed, std::initializer_list<std::uint64_t> item = {}) : state_(seed) {
    state_ = bits();
    for (const std::uint64_t part : item) {
      state_ ^= part;
      state_ = bits();
    }
  }

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  /// Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  std::size_t below(std::size_t count) { return bits() % count; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::uint64_t state_;
};

/// A seed for a place: the same for places that differ only by rounding.
inline std::uint64_t key_of(std::span<const double> place) {
  std::uint64_t key = 0;
  for (const double x : place)
    key = Random(key, {(std::bit_cast<std::uint64_t>(x + 0.0) + 0x80) >> 8}).bits();
  return key;
}

}  // namespace krige
