#pragma once

#include "libkrige/io/export/shape_table.hpp"
#include "libkrige/io/raster/raster_writer.hpp"

namespace krige {

/// The words of --contours: a step, or levels with commas.
class ContourLevels {
 public:
  explicit ContourLevels(const std::string& given);

  /// Those strictly between two values, rising. Refuses too many.
  [[nodiscard]] std::vector<double> between(double least, double most) const;
  /// How many were asked for by value.
  [[nodiscard]] std::size_t listed() const { return levels_.size(); }

 private:
  double step_ = 0;
  std::vector<double> levels_;
};

/// Styled layers, which reach the outer edges of the cells that have data.
struct Contours {
  /// From a raster that we have written, with these statistics.
  Contours(const std::filesystem::path& raster, const Crs& crs, const BandStatistics& values,
           std::span<const double> levels);

  ShapeTable lines;  ///< With `level`.
  ShapeTable bands;  ///< With `lower`, `upper` and `area`. The outer ones end at the raster's extremes.
};

}  // namespace krige
