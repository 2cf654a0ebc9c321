#pragma once

#include <memory>

#include "libkrige/geometry/ring.hpp"
#include "libkrige/io/export/point_table.hpp"

class OGRGeometry;

namespace krige {

/// A layer of polygons or of lines in plan, with a cell of each field for each.
struct ShapeTable {
  std::string name;
  Crs crs;
  bool of_lines = false;
  /// Outer rings, each followed by its holes; or one line, which is not closed for being a `Ring`.
  std::vector<std::vector<Ring>> shapes = {};
  std::vector<Field> fields = {};
  std::string style = {};  ///< In QML, for a GeoPackage or a Shapefile.
  /// For a drawing, which has no fields: each shape's elevation, and its layer.
  std::vector<double> elevations = {};
  std::vector<std::string> cad_layers = {};
};

/// Null if there are no rings.
std::unique_ptr<OGRGeometry> geometry_of(std::span<const Ring> shape, bool is_line = false);

/// How and where a polygon's rings cross, overlap or enclose nothing. Empty if they do not.
std::string why_invalid(std::span<const Ring> polygon);

/// The rings of any polygons in a geometry.
std::vector<Ring> rings_of(const OGRGeometry& geometry);

/// Refuses, before any work is done, a file name that `write_shapes` could not write.
void check_shapes_format(const std::filesystem::path& file, const Frame& frame);

/// By extension, as `write_points` does. CSV has the fields alone. Only GeoPackage and DXF take several
/// layers.
void write_shapes(const std::filesystem::path& file, std::vector<ShapeTable> layers);

}  // namespace krige
