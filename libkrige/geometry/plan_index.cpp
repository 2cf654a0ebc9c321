#include "libkrige/geometry/plan_index.hpp"

#include <algorithm>
#include <cmath>

namespace krige {

PlanIndex::PlanIndex(std::span<const Rectangle> rectangles)
    : side_(std::min<std::size_t>(1 + 4 * static_cast<std::size_t>(std::sqrt(rectangles.size())), 128)),
      cells_(side_ * side_) {
  for (std::size_t axis = 0; axis < 2; ++axis) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Rectangle& each : rectangles) {
      if (std::isfinite(each[axis])) low = std::min(low, each[axis]);
      if (std::isfinite(each[axis + 2])) high = std::max(high, each[axis + 2]);
    }
    corner_[axis] = high > low ? low : 0;
    rate_[axis] = high > low ? static_cast<double>(side_) / (high - low) : 1;
  }
  for (Index k = 0; k < rectangles.size(); ++k) {
    const auto [west, south, east, north] = rectangles[k];
    for (std::size_t row = line_of(south, 1); row <= line_of(north, 1); ++row) {
      for (std::size_t column = line_of(west, 0); column <= line_of(east, 0); ++column)
        cells_[row * side_ + column].push_back(k);
    }
  }
}

std::size_t PlanIndex::line_of(double at, std::size_t axis) const {
  const double line = (at - corner_[axis]) * rate_[axis];
  return line > 0 ? static_cast<std::size_t>(std::min(line, static_cast<double>(side_ - 1))) : 0;
}

}  // namespace krige
