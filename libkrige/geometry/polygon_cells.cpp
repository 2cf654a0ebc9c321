#include "libkrige/geometry/polygon_cells.hpp"

#include <algorithm>
#include <cmath>

namespace krige {
namespace {

// Of the angle whose tangent is the golden ratio's inverse, which no fraction comes close to.
constexpr double kAskewCosine = 0.85065080835203993;
constexpr double kAskewSine = 0.52573111211913361;

using PlanCorner = std::array<double, 2>;
/// One closed path, anticlockwise round the ground and clockwise round holes. Rings are joined by ways there
/// and back, which enclose nothing.
using PlanPath = std::vector<PlanCorner>;

/// By the shoelace formula, about `origin`.
struct PathMoments {
  PathMoments(const PlanPath& path, PlanCorner origin) {
    for (std::size_t i = 0, j = path.size() - 1; i < path.size(); j = i++) {
      const PlanCorner a{path[j][0] - origin[0], path[j][1] - origin[1]};
      const PlanCorner b{path[i][0] - origin[0], path[i][1] - origin[1]};
      const double cross = a[0] * b[1] - b[0] * a[1];
      area += cross / 2;
      for (std::size_t k = 0; k < 2; ++k) first[k] += (a[k] + b[k]) * cross / 6;
    }
  }

  double area = 0;
  PlanCorner first{};
};

/// On the lattice's axes, in cells from `origin`.
PlanPath path_of(const Polygon& polygon, PlanCorner origin, double side) {
  PlanPath all;
  for (const Ring& ring : polygon) {
    PlanPath path;
    for (std::size_t i = 0; i < ring.corners.size(); ++i) {
      const double x = (ring.corners[i][0] - origin[0]) / side;
      const double y = (ring.corners[i][1] - origin[1]) / side;
      path.push_back({kAskewCosine * x + kAskewSine * y, kAskewCosine * y - kAskewSine * x});
    }
    if (path.empty()) continue;
    if ((PathMoments(path, path[0]).area < 0) != ring.is_hole) std::ranges::reverse(path);
    all.insert(all.end(), path.begin(), path.end());
    all.push_back(path.front());
    all.push_back(PlanCorner(all.front()));
  }
  return all;
}

/// What lies below and above `at` along an axis (Sutherland and Hodgman 1974).
std::array<PlanPath, 2> halves_of(const PlanPath& path, std::size_t axis, double at) {
  std::array<PlanPath, 2> halves;
  for (PlanPath& half : halves) half.reserve(path.size() + 2);
  for (std::size_t i = 0, j = path.size() - 1; i < path.size(); j = i++) {
    const PlanCorner& a = path[j];
    const PlanCorner& b = path[i];
    if ((a[axis] < at) != (b[axis] < at)) {
      PlanCorner crossing{at, at};
      crossing[1 - axis] = std::lerp(a[1 - axis], b[1 - axis], (at - a[axis]) / (b[axis] - a[axis]));
      for (PlanPath& half : halves) half.push_back(crossing);
    }
    halves[b[axis] < at ? 0 : 1].push_back(b);
  }
  return halves;
}

struct PathCutter {
  PolygonCells& cells;
  PlanCorner origin;
  double side;
  double least_area;  ///< In cells. Any less is rounding.

  /// An empty `path` stands for the whole box.
  void cut(const PlanPath& path, PlanCorner low, PlanCorner high) const {
    const PlanCorner size{high[0] - low[0], high[1] - low[1]};
    double area = size[0] * size[1];
    PlanCorner centroid{0.5, 0.5};
    if (!path.empty()) {
      const PathMoments moments(path, low);
      if (!(moments.area > least_area)) return;
      if (moments.area > area - 1e-9) return cut({}, low, high);
      area = moments.area;
      for (std::size_t k = 0; k < 2; ++k) centroid[k] = std::clamp(moments.first[k] / area, 0.0, 1.0);
    }
    const std::size_t axis = size[1] > size[0] ? 1 : 0;
    if (size[axis] < 2) {
      const PlanCorner offset = PolygonCells::offset(low[0] + centroid[0], low[1] + centroid[1]);
      cells.centroids.push_back(std::array{origin[0] + side * offset[0], origin[1] + side * offset[1]});
      cells.areas.push_back(area * side * side);
      return;
    }
    PlanCorner end = high;
    PlanCorner start = low;
    end[axis] = start[axis] = low[axis] + std::floor(size[axis] / 2);
    const auto halves = path.empty() ? std::array<PlanPath, 2>() : halves_of(path, axis, end[axis]);
    if (path.empty() || !halves[0].empty()) cut(halves[0], low, end);
    if (path.empty() || !halves[1].empty()) cut(halves[1], start, high);
  }
};

}  // namespace

double area_of(const Polygon& polygon) {
  double area = 0;
  for (const Ring& ring : polygon) {
    PlanPath path;
    for (std::size_t i = 0; i < ring.corners.size(); ++i)
      path.push_back({ring.corners[i][0], ring.corners[i][1]});
    if (!path.empty()) area += (ring.is_hole ? -1 : 1) * std::abs(PathMoments(path, path[0]).area);
  }
  return area;
}

double perimeter_of(const Polygon& polygon) {
  double length = 0;
  for (const Ring& ring : polygon) {
    const Points& corners = ring.corners;
    for (std::size_t i = 0, j = corners.size() - 1; i < corners.size(); j = i++)
      length += std::hypot(corners[i][0] - corners[j][0], corners[i][1] - corners[j][1]);
  }
  return length;
}

Extent extent_of_rings(const Polygon& polygon) {
  Points all;
  for (const Ring& ring : polygon) all.push_back(ring.corners.coordinates);
  return extent_of(all);
}

std::array<double, 2> PolygonCells::offset(double u, double v) {
  return {kAskewCosine * u - kAskewSine * v, kAskewSine * u + kAskewCosine * v};
}

PolygonCells::PolygonCells(const Polygon& polygon, double side) {
  const Extent box = extent_of_rings(polygon);
  const PlanCorner origin{(box.xmin + box.xmax) / 2, (box.ymin + box.ymax) / 2};
  const PlanPath path = path_of(polygon, origin, side);
  if (path.empty()) return;
  const double reach = std::ceil(std::hypot(box.width(), box.height()) / side / 2);
  PathCutter{*this, origin, side, 1e-7 * std::min(PathMoments(path, {}).area, 1.0)}.cut(
      path, {-reach, -reach}, {reach, reach});
}

}  // namespace krige
