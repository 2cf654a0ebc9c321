#pragma once

#include <optional>

#include "libkrige/io/export/shape_table.hpp"

namespace krige {

/// A user's layer of polygons, such as licences: every feature, in order, with its own columns.
struct PolygonLayer {
  /// Nothing, unless it is a GIS or CAD file whose layer is of polygons or closed lines.
  /// `options.table.sheet` names the layer, which is needed if there are several.
  static std::optional<PolygonLayer> read(const std::filesystem::path& file, const PointOptions& options,
                                          const Frame& frame);

  ShapeTable table;                        ///< In the working CRS.
  std::vector<std::size_t> invalid;        ///< Rows whose rings cross, overlap or enclose nothing.
  std::vector<std::size_t> without_shape;  ///< Rows that are empty, or are points or open lines.
  std::string first_fault;                 ///< What is wrong with the first invalid one, and where.
  std::vector<std::string> notes;
};

}  // namespace krige
