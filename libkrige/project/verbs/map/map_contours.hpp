#pragma once

#include "libkrige/io/raster/raster_writer.hpp"
#include "libkrige/project/job.hpp"

namespace krige {

struct ContourOptions {
  std::string levels;  ///< A step, or levels with commas. Empty for no contours.
  std::string format;  ///< gpkg, shp or dxf. By default the first.
};

/// Refuses bad levels, and files in `folder` that cannot be written, before any work is done.
void claim_contour_files(Job& job, const ContourOptions& options, const std::filesystem::path& folder);

/// Writes any contours of the finished `raster`, and describes them under `contours`.
void write_contours(Job& job, const ContourOptions& options, const std::filesystem::path& raster,
                    const Crs& crs, const BandStatistics& values, Result& result);

}  // namespace krige
