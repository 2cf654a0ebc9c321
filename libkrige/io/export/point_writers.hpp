#pragma once

#include <fstream>

#include "libkrige/io/export/shape_table.hpp"

/// The formats behind `write_points`.
namespace krige {

/// A table as one format wants it.
struct PointRows {
  std::vector<const Field*> fields;  ///< With the coordinates' columns.
  const Points& places;
  const std::vector<Points>& lines;
  Crs crs;                             ///< Of the places and the lines.
  const ShapeTable* shapes = nullptr;  ///< If given, a GIS shows these instead.

  /// Of the fields, made to differ from each other and from those that are `reserved`.
  [[nodiscard]] std::vector<std::string> names(std::vector<std::string> reserved = {}) const;
  /// What to call each row on a drawing or a GPS: its hole, rank or id, or else its number.
  [[nodiscard]] std::vector<std::string> labels() const;
};

/// Refuses a stream that could not take all that was written to it.
void check_written(std::ofstream& stream, const std::filesystem::path& file);

void write_point_csv(const std::filesystem::path& file, const PointRows& rows);
/// Adds a layer to the file, if that exists.
void write_point_geopackage(const std::filesystem::path& file, const PointRows& rows);
/// GeoJSON, KML or a Shapefile, by extension.
void write_point_features(const std::filesystem::path& file, const PointRows& rows);
void write_point_dxf(const std::filesystem::path& file, const PointRows& rows);
void write_shape_dxf(const std::filesystem::path& file, std::span<const ShapeTable> layers);
void write_point_gpx(const std::filesystem::path& file, const PointRows& rows);

}  // namespace krige
