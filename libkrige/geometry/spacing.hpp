#pragma once

#include <array>
#include <vector>

#include "libkrige/core/neighbours.hpp"

namespace krige {

/// The median distance from a sample to the next in its emptiest direction in plan. That is the step of a
/// square grid, the gap between lines or holes, and about one over the root of the density if at random.
double median_spacing(const NeighbourSearch& samples);

/// The median distance from a sample to the nearest other place: the step along a hole or a line.
double median_step(const NeighbourSearch& samples);

/// The vertical gap between samples in 3D, judged half a `spacing` above or below them. It is near zero
/// for long, steep holes, and near `spacing` for flat holes or short intercepts.
double median_rise(const NeighbourSearch& samples, double spacing);

/// The spacing about each place in plan. It exceeds the median only among several samples that are all wider
/// apart, as in a grid around infill. So a lone far sample, hole or line does not raise it.
class LocalSpacing {
 public:
  LocalSpacing(const NeighbourSearch& samples, double median, double step);

  [[nodiscard]] double at(double x, double y) const;
  [[nodiscard]] double widest() const { return widest_; }

 private:
  double median_;
  double widest_;
  // A lattice over the wider ground, if there is any.
  std::array<double, 2> origin_{};
  std::array<std::size_t, 2> counts_{};
  double nodes_per_unit_ = 0;
  std::vector<double> nodes_;
};

}  // namespace krige
