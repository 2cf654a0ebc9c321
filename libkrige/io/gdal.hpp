#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "libkrige/io/table/rows.hpp"

class GDALDataset;
class OGRLayer;
class OGRSpatialReference;

/// What the files of this folder that call GDAL have in common.
namespace krige::gdal {

/// While one lives, GDAL's messages on this thread are kept instead of printed, and it fetches nothing
/// from the network. The first one sets GDAL up, with the GeoTIFF driver alone.
class Scope {
 public:
  Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

  /// Throws, with GDAL's reason, if it has reported a failure or `succeeded` is false.
  void check(std::string_view doing, bool succeeded = true) const;

  std::string failure;
  std::string warning;
};

/// Takes tens of milliseconds, so the default output does without it.
void register_all_drivers();

struct Close {
  void operator()(GDALDataset* dataset) const;
};
using Dataset = std::unique_ptr<GDALDataset, Close>;

enum class Content { raster, vector, workbook };

/// Opens a local file, with only those drivers that cannot be sent to other files or hosts.
Dataset open(const std::filesystem::path& file, Content content);

/// The layer of that name or, with no name, the only one with a usual name, or else with the wanted content.
OGRLayer& choose_layer(GDALDataset& dataset, const TableOptions& options, bool (*wanted)(OGRLayer&));

/// A Shapefile that names no code page gives its bytes as they are.
std::string as_utf8(const char* text, const std::string& encoding);

/// With x as easting or longitude. Null for no CRS.
std::shared_ptr<OGRSpatialReference> reference_of(const Crs& crs);
Crs crs_of(const OGRSpatialReference* reference);

}  // namespace krige::gdal
