#include "libkrige/io/export/shape_table.hpp"

#include <ogr_geometry.h>

#include <algorithm>

#include "libkrige/core/error.hpp"
#include "libkrige/io/area/area_rings.hpp"
#include "libkrige/io/export/point_writers.hpp"
#include "libkrige/io/gdal.hpp"
#include "libkrige/io/store/styles.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

template <typename Curve>
std::unique_ptr<Curve> curve_through(const Points& corners) {
  auto curve = std::make_unique<Curve>();
  curve->setNumPoints(static_cast<int>(corners.size()));
  for (int i = 0; i < curve->getNumPoints(); ++i) curve->setPoint(i, corners[i][0], corners[i][1]);
  return curve;
}

void move_to_degrees(ShapeTable& table) {
  const Reprojection to_degrees(table.crs, wgs84());
  for (std::vector<Ring>& shape : table.shapes) {
    for (Ring& ring : shape) to_degrees.apply(ring.corners);
  }
  table.crs = wgs84();
}

}  // namespace

std::unique_ptr<OGRGeometry> geometry_of(std::span<const Ring> shape, bool is_line) {
  if (shape.empty()) return nullptr;
  if (is_line) return curve_through<OGRLineString>(shape.front().corners);
  auto all = std::make_unique<OGRMultiPolygon>();
  for (const Ring& ring : shape) {
    if (!ring.is_hole || all->getNumGeometries() == 0)
      all->addGeometryDirectly(std::make_unique<OGRPolygon>().release());
    all->getGeometryRef(all->getNumGeometries() - 1)
        ->addRingDirectly(curve_through<OGRLinearRing>(ring.corners).release());
  }
  all->closeRings();
  return all;
}

std::string why_invalid(std::span<const Ring> polygon) {
  const gdal::Scope scope;
  if (polygon.empty() || geometry_of(polygon)->IsValid() != 0) return {};
  const std::string reason(trimmed(scope.warning.empty() ? scope.failure : scope.warning));
  return reason.empty() ? "Too few corners" : reason;
}

std::vector<Ring> rings_of(const OGRGeometry& geometry) {
  std::vector<Ring> rings;
  const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
  if (OGR_GT_IsSubClassOf(type, wkbPolygon) != 0) {
    for (const OGRLinearRing* ring : *geometry.toPolygon()) {
      if (ring->IsEmpty() == 0) rings.push_back({corners_of(*ring), !rings.empty()});
    }
  } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
    for (const OGRGeometry* part : *geometry.toGeometryCollection())
      std::ranges::move(rings_of(*part), std::back_inserter(rings));
  }
  return rings;
}

void check_shapes_format(const std::filesystem::path& file, const Frame& frame) {
  if (!is_among(lower(file.extension().string()), ".csv .gpkg .shp .geojson .kml"))
    throw UsageError("--out {}: for polygons the name must end in .csv, .gpkg, .shp, .geojson or .kml",
                     file.filename().string());
  check_points_format(file, frame);
}

void write_shapes(const std::filesystem::path& file, std::vector<ShapeTable> layers) {
  const std::string extension = lower(file.extension().string());
  if (extension == ".dxf") return write_shape_dxf(file, layers);
  for (ShapeTable& table : layers) {
    if (is_among(extension, ".geojson .kml")) move_to_degrees(table);
    const Points nowhere{2, std::vector(2 * table.shapes.size(), kNoNumber)};
    const std::vector<Points> no_lines;
    PointRows rows{{}, nowhere, no_lines, table.crs, &table};
    for (const Field& field : table.fields) rows.fields.push_back(&field);
    (extension == ".csv"    ? write_point_csv
     : extension == ".gpkg" ? write_point_geopackage
                            : write_point_features)(file, rows);
    if (extension != ".shp" || table.style.empty()) continue;
    std::ofstream stream(style::side_car(file), std::ios::binary);
    stream << table.style;
    check_written(stream, file);
  }
}

}  // namespace krige
