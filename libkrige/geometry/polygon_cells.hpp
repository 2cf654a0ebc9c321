#pragma once

#include <array>
#include <vector>

#include "libkrige/geometry/grid.hpp"
#include "libkrige/geometry/ring.hpp"

namespace krige {

/// Outer rings that do not overlap, each followed by its holes. They may run either way round.
using Polygon = std::vector<Ring>;

double area_of(const Polygon& polygon);
double perimeter_of(const Polygon& polygon);
Extent extent_of_rings(const Polygon& polygon);

/// A polygon cut up by a square lattice: the centroid and the area of each piece, which integrate a plane
/// exactly. The lattice is askew, so that it cannot fall in step with a grid or lines of samples.
struct PolygonCells {
  PolygonCells(const Polygon& polygon, double side);

  /// Where the point (u, v) of the lattice's axes lies from its origin.
  static std::array<double, 2> offset(double u, double v);

  Points centroids;  ///< Neighbours in the list lie together.
  std::vector<double> areas;
};

}  // namespace krige
