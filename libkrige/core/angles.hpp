#pragma once

#include <array>
#include <cmath>
#include <numbers>

namespace krige {

/// One degree, in radians.
constexpr double kDegree = std::numbers::pi / 180;

/// The unit vector (east, north, up) for degrees clockwise from north and below horizontal. A vertical is
/// exact.
inline std::array<double, 3> heading(double azimuth, double plunge) {
  const double level = std::abs(plunge) == 90 ? 0 : std::cos(plunge * kDegree);
  return {level * std::sin(azimuth * kDegree), level * std::cos(azimuth * kDegree),
          -std::sin(plunge * kDegree)};
}

/// An offset turned about the vertical, as seen from above.
inline std::array<double, 3> turned_clockwise(const std::array<double, 3>& offset, double degrees) {
  if (degrees == 0) return offset;
  const double cosine = std::cos(degrees * kDegree);
  const double sine = std::sin(degrees * kDegree);
  return {offset[0] * cosine + offset[1] * sine, offset[1] * cosine - offset[0] * sine, offset[2]};
}

}  // namespace krige
