#pragma once

#include <array>
#include <span>
#include <vector>

#include "libkrige/core/angles.hpp"
#include "libkrige/core/points.hpp"

namespace krige {

/// East, north and up.
using Vector3 = std::array<double, 3>;

/// In degrees, between unit vectors.
double angle_between(const Vector3& a, const Vector3& b);

/// Which way a hole runs at some depth.
struct Station {
  double depth = 0;
  Vector3 direction{0, 0, -1};
};

/// A hole's path by minimum curvature: a circular arc between stations, and straight beyond them.
class Trace {
 public:
  Trace() = default;
  /// The depths must rise, and no station may point opposite to the last. With none, the hole is vertical.
  /// `scale` is the depths' unit in that of the coordinates.
  Trace(const Vector3& collar, std::vector<Station> stations, double scale = 1);

  [[nodiscard]] Vector3 at(double depth) const;
  /// From the collar to `length`, with a vertex for every degree or so that the hole turns.
  [[nodiscard]] Points line(double length) const;

 private:
  [[nodiscard]] Vector3 beyond(std::size_t station, double depth) const;

  std::vector<Station> stations_{Station{}};
  std::vector<Vector3> places_{Vector3{}};
  double scale_ = 1;
};

}  // namespace krige
