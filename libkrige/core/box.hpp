#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "libkrige/core/points.hpp"

namespace krige {

inline double squared_distance(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) sum += (a[k] - b[k]) * (a[k] - b[k]);
  return sum;
}

inline bool is_finite_place(std::span<const double> place) {
  return std::all_of(place.begin(), place.end(), [](double x) { return std::isfinite(x); });
}

/// A box along the axes, in any number of dimensions.
struct Box {
  std::vector<double> low;
  std::vector<double> high;

  static Box around(const Points& points) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    Box box{std::vector(points.dims, kInfinity), std::vector(points.dims, -kInfinity)};
    for (std::size_t k = 0; k < points.dims; ++k) {
      double least = kInfinity;
      double most = -kInfinity;
      for (std::size_t at = k; at < points.coordinates.size(); at += points.dims) {
        least = std::min(least, points.coordinates[at]);
        most = std::max(most, points.coordinates[at]);
      }
      box.low[k] = least;
      box.high[k] = most;
    }
    return box;
  }

  [[nodiscard]] double side(std::size_t axis) const { return high[axis] - low[axis]; }
  [[nodiscard]] double middle(std::size_t axis) const { return low[axis] + side(axis) / 2; }
  [[nodiscard]] double diagonal() const { return std::sqrt(squared_distance(low, high)); }
  [[nodiscard]] std::vector<double> centre() const {
    std::vector<double> place(low.size());
    for (std::size_t k = 0; k < place.size(); ++k) place[k] = middle(k);
    return place;
  }
  [[nodiscard]] std::size_t longest_axis() const {
    std::size_t longest = 0;
    for (std::size_t k = 1; k < low.size(); ++k) {
      if (side(k) > side(longest)) longest = k;
    }
    return longest;
  }
};

}  // namespace krige
