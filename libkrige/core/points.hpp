#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace krige {

/// Far beyond any real coordinate, and far below where squared distances overflow.
constexpr double kLargestCoordinate = 1e30;

/// Places in any number of dimensions: x (east), y (north), z (up), then any others.
struct Points {
  std::size_t dims = 2;
  std::vector<double> coordinates;  ///< One place after another.

  [[nodiscard]] std::size_t size() const { return coordinates.size() / dims; }
  [[nodiscard]] bool empty() const { return coordinates.empty(); }
  std::span<const double> operator[](std::size_t i) const { return {coordinates.data() + i * dims, dims}; }
  std::span<double> operator[](std::size_t i) { return {coordinates.data() + i * dims, dims}; }
  void push_back(std::span<const double> place) {
    coordinates.insert(coordinates.end(), place.begin(), place.end());
  }
};

}  // namespace krige
