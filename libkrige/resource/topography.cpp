#include "libkrige/resource/topography.hpp"

#include <cmath>
#include <map>
#include "libkrige/core/box.hpp"
#include "libkrige/estimate/posterior.hpp"

namespace krige {

Points in_plan(const Points& places) {
  Points plan;
  for (std::size_t i = 0; i < places.size(); ++i) plan.push_back(places[i].first(2));
  return plan;
}

Collars Collars::of(std::span<const Hole> holes) {
  constexpr double kLeastRise = 0.17;  // The sine of ten degrees.
  Collars collars;
  for (const Hole& hole : holes) {
    const Vector3 collar = hole.trace.at(0);
    const Vector3 ahead = hole.trace.at(1);
    collars.places.push_back(collar);
    collars.rises.push_back(ahead[2] - collar[2] > kLeastRise * std::sqrt(squared_distance(ahead, collar)));
  }
  return collars;
}

Collars Collars::above(const Samples& samples) {
  const Points& places = samples.sites.places;
  samples.check();
  if (samples.groups.empty() || places.dims != 3)
    throw Error("the model knows no holes, and so no collars. Give --topo a raster, or none");
  std::map<int, Index> tops;
  for (Index i = 0; i < places.size(); ++i) {
    Index& top = tops.try_emplace(samples.groups[i], i).first->second;
    if (places[i][2] > places[top][2]) top = i;
  }
  Collars collars;
  for (const auto& [hole, top] : tops) collars.places.push_back(places[top]);
  return collars;
}

// Kriging with a nearly linear variogram passes through each point, and neither overshoots nor diverges.
Topography Topography::through(const Points& points) {
  if (points.empty()) return {};
  if (points.dims != 3) throw Error("A surface needs points with x, y and z.");
  Samples heights{{in_plan(points)}, {}};
  for (std::size_t i = 0; i < points.size(); ++i) heights.values.push_back(points[i][2]);
  const double length = 1 + 2 * Box::around(heights.sites.places).diagonal();
  const Posterior surface({exponential({.sill = 1, .length = {length}}) + nugget({.sill = 1e-7})}, heights);
  return Topography([surface](const Points& plan) { return surface.predict({plan}).mean; }, true);
}

std::vector<double> Topography::heights(const Points& places) const {
  std::vector<double> found = exists() ? heights_(in_plan(places)) : std::vector(places.size(), HUGE_VAL);
  if (found.size() != places.size())
    throw Error("The surface gave {} heights for {} places.", found.size(), places.size());
  return found;
}

double Topography::share_above(const Points& places) const {
  std::vector<Index> rows;
  for (std::size_t i = 0; i < places.size(); i += 1 + places.size() / 2000) rows.push_back(i);
  const std::vector<double> tops = heights(pick(places, rows));
  double above = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) above += places[rows[i]][2] > tops[i] ? 1 : 0;
  return above / static_cast<double>(rows.size());
}

}  // namespace krige
