#pragma once

#include <filesystem>
#include <string>

#include "libkrige/io/raster/colours.hpp"
#include "libkrige/io/store/database.hpp"

/// Styles in QML, which QGIS applies when it opens a raster or a layer.
namespace krige::style {

std::string raster(const ColourScale& scale);

/// Plain dots, or lines.
std::string plain(bool of_lines);
/// Dots in the colour of a column.
std::string graded(const std::string& column, const ColourScale& scale);
/// The same for polygons.
std::string graded_areas(const std::string& column, const ColourScale& scale);
/// Lines labelled by the column `level`, and the bands between them by the column `upper`.
std::string contour_lines();
std::string contour_bands(std::span<const double> levels);
/// Rings, numbered by the column `rank`.
std::string plan();
/// Dots by the column `standardised`, with the surprises largest.
std::string residuals();

/// Where QGIS looks for a file's style.
std::filesystem::path side_car(const std::filesystem::path& file);
/// Whether that file was written here, and has not been saved again by QGIS.
bool is_ours(const std::filesystem::path& side_car);

/// Stores a table's style in its GeoPackage. A default that the user has saved there stays the default.
void put(const Database& database, const std::string& table, const std::string& qml);

}  // namespace krige::style
