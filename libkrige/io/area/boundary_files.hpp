#pragma once

#include "libkrige/io/area/area_shapes.hpp"
#include "libkrige/io/area/domain_map.hpp"

/// Mapped boundaries, from a GIS or CAD file, in the working CRS.
namespace krige {

struct BoundaryFile {
  std::vector<Points> lines;
  std::vector<DomainPolygon> polygons;  ///< The smallest first.
  std::string attribute;                ///< As the file spells it.
  std::vector<std::string> notes, warnings;
};

/// Every line, and every ring of a polygon.
BoundaryFile read_fault_lines(const std::filesystem::path& file, const Frame& frame,
                              const AreaOptions& options);

/// Invalid polygons are repaired. They, overlaps and features that cannot serve are counted in the warnings.
BoundaryFile read_domain_polygons(const std::filesystem::path& file, const std::string& attribute,
                                  const Frame& frame, const AreaOptions& options);

}  // namespace krige
