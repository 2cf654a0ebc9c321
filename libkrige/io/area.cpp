#include "libkrige/io/area.hpp"

#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "libkrige/core/error.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/io/gdal.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

Points corners_of(const OGRSimpleCurve& ring) {
  Points corners;
  for (int i = 0; i < ring.getNumPoints(); ++i) corners.push_back(std::array{ring.getX(i), ring.getY(i)});
  return corners;
}

// A closed line counts too, since that is how CAD and GPS files hold a boundary.
void visit_rings(const OGRGeometry& geometry, const std::function<void(const OGRSimpleCurve&, bool)>& visit) {
  const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
  if (type == wkbPolygon) {
    const OGRPolygon& polygon = *geometry.toPolygon();
    for (const OGRLinearRing* ring : polygon) visit(*ring, ring != polygon.getExteriorRing());
  } else if (type == wkbLineString && geometry.toLineString()->get_IsClosed() != 0) {
    visit(*geometry.toLineString(), false);
  } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
    for (const OGRGeometry* part : *geometry.toGeometryCollection()) visit_rings(*part, visit);
  }
}

Points outline_in(const std::filesystem::path& file, Frame plan) {
  plan.axes.resize(2);
  try {
    Located outline = locate_in(Table(file), {}, plan);
    if (outline.points.size() < outline.has_place.size()) throw Error("{}", outline.warnings.front());
    return std::move(outline.points);
  } catch (const Error& error) {
    throw Error("{}\nNo flag applies to an outline: save it as CSV, with every corner in columns x and y",
                error.what());
  }
}

}  // namespace

Area Area::read(const std::filesystem::path& file, const Frame& frame) {
  Area area;
  const FileKind kind = kind_of_file(file);
  if (is_raster(file)) {
    area.raster_.emplace(file, frame.working);
    area.extent_ = area.raster_->extent();
    return area;
  }
  if (kind == FileKind::gis) {
    area.add_vectors(file, frame);
  } else {
    area.add_ring(outline_in(file, frame), false);
  }
  if (area.edges_.empty()) {
    throw Error("{} holds no area. Give polygons, a table of an outline's corners in order, or a raster",
                file.string());
  }
  area.index_edges();
  return area;
}

void Area::add_vectors(const std::filesystem::path& file, const Frame& frame) {
  const gdal::Dataset dataset = gdal::open(file, gdal::Content::vector);
  const gdal::Scope scope;
  for (OGRLayer* layer : dataset->GetLayers()) {
    const Crs stated = gdal::crs_of(layer->GetSpatialRef());
    const Crs& crs = stated.empty() ? frame.input : stated;
    const Reprojection to_working(crs, frame.working);
    // GeoJSON counts as degrees unless it says otherwise, yet it is often written in the samples' own grid.
    const Reprojection from_input(frame.input, frame.working);
    for (const auto& feature : *layer) {
      if (feature->GetGeometryRef() == nullptr) continue;
      const std::unique_ptr<OGRGeometry> geometry(feature->GetGeometryRef()->getLinearGeometry());
      OGREnvelope box;
      geometry->getEnvelope(&box);
      const bool mislabelled = crs.is_geographic() && !fits_degrees({box.MinX, box.MinY, box.MaxX, box.MaxY});
      // A straight edge bends in another CRS.
      if (!to_working.is_identity())
        geometry->segmentize(std::hypot(box.MaxX - box.MinX, box.MaxY - box.MinY) / 100 + 1e-9);
      visit_rings(*geometry, [&](const OGRSimpleCurve& ring, bool is_hole) {
        Points corners = corners_of(ring);
        (mislabelled ? from_input : to_working).apply(corners);
        if (std::ranges::any_of(corners.coordinates, [](double c) { return !std::isfinite(c); })) {
          throw Error("{} has corners with no place in {}. Check its CRS", file.string(),
                      frame.working.label);
        }
        add_ring(corners, is_hole);
      });
    }
  }
  scope.check("cannot read " + file.string());
}

Area Area::hull(const Points& points) {
  const gdal::Scope scope;
  OGRLineString all;
  for (std::size_t i = 0; i < points.size() && points.dims > 1; ++i) all.addPoint(points[i][0], points[i][1]);
  const std::unique_ptr<OGRGeometry> outline(all.ConvexHull());
  Area area;
  if (outline)
    visit_rings(*outline, [&](const OGRSimpleCurve& ring, bool) { area.add_ring(corners_of(ring), false); });
  if (area.edges_.empty())
    throw Error("the samples lie on one line, so their hull has no area. Use --mask none");
  area.index_edges();
  return area;
}

// Outer rings are made to run anticlockwise and holes clockwise, so that winding numbers give the union.
void Area::add_ring(const Points& ring, bool is_hole) {
  const std::size_t count = ring.size();
  if (count < 3) return;
  double twice_area = 0;
  for (std::size_t i = 1; i + 1 < count; ++i) {
    twice_area += (ring[i][0] - ring[0][0]) * (ring[i + 1][1] - ring[0][1]) -
                  (ring[i + 1][0] - ring[0][0]) * (ring[i][1] - ring[0][1]);
  }
  if (twice_area == 0) return;
  for (std::size_t i = 0; i < count; ++i) {
    auto from = ring[i];
    auto to = ring[(i + 1) % count];
    if ((twice_area < 0) != is_hole) std::swap(from, to);
    edges_.push_back({from[0], from[1], to[0], to[1]});
    extent_ = {std::min(extent_.xmin, to[0]), std::min(extent_.ymin, to[1]), std::max(extent_.xmax, to[0]),
               std::max(extent_.ymax, to[1])};
  }
}

std::size_t Area::strip_of(double y) const {
  const double position = (y - extent_.ymin) / extent_.height() * static_cast<double>(strips_.size());
  return std::min(static_cast<std::size_t>(position), strips_.size() - 1);
}

void Area::index_edges() {
  // As many strips as leave each edge in about three of them.
  double climb = 0;
  for (const Edge& edge : edges_) climb += std::abs(edge.y1 - edge.y0) / extent_.height();
  strips_.resize(1 + static_cast<std::size_t>(2 * static_cast<double>(edges_.size()) / std::max(2.0, climb)));
  for (const Edge& edge : edges_) {
    const std::size_t last = strip_of(std::max(edge.y0, edge.y1));
    for (std::size_t strip = strip_of(std::min(edge.y0, edge.y1)); strip <= last; ++strip)
      strips_[strip].push_back(edge);
  }
  edges_ = std::vector<Edge>();
}

bool Area::contains(double x, double y) const {
  if (!extent_.overlaps({x, y, x, y})) return false;
  int winding = 0;
  for (const Edge& edge : strips_[strip_of(y)]) {
    if (x > std::max(edge.x0, edge.x1) || y < std::min(edge.y0, edge.y1) || y > std::max(edge.y0, edge.y1))
      continue;
    const double left = (edge.x1 - edge.x0) * (y - edge.y0) - (x - edge.x0) * (edge.y1 - edge.y0);
    if (left == 0 && x >= std::min(edge.x0, edge.x1)) return true;
    if (y < edge.y1 && left > 0) ++winding;
    if (y < edge.y0 && left < 0) --winding;
  }
  return winding != 0;
}

std::vector<char> Area::contains(const Points& points) const {
  if (points.dims < 2) throw Error("an area needs samples with two coordinates");
  std::vector<char> inside(points.size());
  if (raster_) {
    std::ranges::transform(raster_->sample(points, Sampling::nearest), inside.begin(),
                           [](double cell) { return static_cast<char>(std::abs(cell) > 0); });
    return inside;
  }
  parallel_chunks(inside.size(), 16'384, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      inside[i] = static_cast<char>(contains(points[i][0], points[i][1]));
  });
  return inside;
}

}  // namespace krige
