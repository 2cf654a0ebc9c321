#pragma once

#include <array>
#include <span>
#include <vector>

#include "libkrige/core/samples.hpp"

namespace krige {

/// Tells which of many rectangles in plan may hold a place.
class PlanIndex {
 public:
  /// West, south, east and north. They may be infinite.
  using Rectangle = std::array<double, 4>;

  PlanIndex() = default;
  explicit PlanIndex(std::span<const Rectangle> rectangles);

  /// In rising order. Some may not hold it.
  [[nodiscard]] std::span<const Index> near(double x, double y) const {
    return cells_[line_of(y, 1) * side_ + line_of(x, 0)];
  }

 private:
  [[nodiscard]] std::size_t line_of(double at, std::size_t axis) const;

  std::size_t side_ = 1;
  std::array<double, 2> corner_{}, rate_{};
  std::vector<std::vector<Index>> cells_ = std::vector<std::vector<Index>>(1);
};

}  // namespace krige
