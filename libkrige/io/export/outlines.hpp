#pragma once

#include "libkrige/io/export/point_table.hpp"

namespace krige {

/// Writes a GeoPackage of polygons: for each group, its hull in plan grown by `margin`, with a cell of each
/// field and its `area`. Gives the areas.
std::vector<double> write_outlines(const std::filesystem::path& file, const Crs& crs,
                                   const std::vector<Points>& groups, double margin,
                                   std::vector<Field> fields);

}  // namespace krige
