#include "libkrige/io/gdal.hpp"

#include <cpl_http.h>
#include <gdal_frmts.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <mutex>

#include "libkrige/core/error.hpp"
#include "libkrige/io/export/dxf.hpp"
#include "libkrige/io/raster/raster_reader.hpp"
#include "libkrige/io/text.hpp"

namespace krige::gdal {
namespace {

constexpr GIntBig kCacheBytes = 64 << 20;

void keep_message(CPLErr level, CPLErrorNum /*number*/, const char* message) {
  auto& scope = *static_cast<Scope*>(CPLGetErrorHandlerUserData());
  // The DXF driver says this of each 3D face, before it closes the ring itself.
  if (level == CE_Warning && std::string_view(message).starts_with("Non closed ring")) return;
  // The XLSX driver calls a long gap above a row a failure, and then reads that row like any other.
  const bool is_failure = level >= CE_Failure && !std::string_view(message).starts_with("Invalid row: ");
  std::string& kept = is_failure ? scope.failure : scope.warning;
  if (level >= CE_Warning && kept.empty()) kept = message;
}

CPLHTTPResult* refuse_fetch(const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                            void* /*progress_data*/, CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                            void* /*data*/) {
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  result->pszErrBuf = CPLStrdup("the file links to the network, which is never followed");
  return result;
}

const char* drivers_for(Content content) {
  switch (content) {
    case Content::raster:
      return "GTiff,AAIGrid,GSAG,GSBG,GS7BG,GPKG,ENVI,EHdr,SAGA,XYZ,netCDF,HFA";
    case Content::vector:
      return "GPKG,ESRI Shapefile,GeoJSON,GeoJSONSeq,FlatGeobuf,LIBKML,KML,GPX,DXF";
    default:
      return "XLSX,ODS,XLS";
  }
}

}  // namespace

Scope::Scope() {
  static std::once_flag once;
  std::call_once(once, [] {
    OSRSetPROJEnableNetwork(0);
    GDALSetCacheMax64(kCacheBytes);
    GDALRegister_GTiff();
  });
  CPLHTTPPushFetchCallback(refuse_fetch, nullptr);
  CPLPushErrorHandlerEx(keep_message, this);
}

Scope::~Scope() {
  CPLPopErrorHandler();
  CPLHTTPPopFetchCallback();
}

void Scope::check(std::string_view doing, bool succeeded) const {
  if (!failure.empty()) throw Error("{}: {}", doing, failure);
  if (!succeeded) throw Error("{}", doing);
}

void register_all_drivers() {
  static std::once_flag once;
  const Scope scope;
  std::call_once(once, GDALAllRegister);
}

void Close::operator()(GDALDataset* dataset) const {
  const Scope scope;
  GDALClose(dataset);
}

Dataset open(const std::filesystem::path& file, Content content) {
  kind_of_file(file);
  if (content != Content::raster || !lower(file.extension().string()).starts_with(".tif")) {
    register_all_drivers();
  }
  const Scope scope;
  const CPLStringList drivers(CSLTokenizeString2(drivers_for(content), ",", 0));
  // An absolute path cannot be taken for a URL or a connection string.
  Dataset dataset(GDALDataset::Open(std::filesystem::absolute(file).c_str(),
                                    content == Content::raster ? GDAL_OF_RASTER : GDAL_OF_VECTOR,
                                    drivers.List()));
  if (!dataset) {
    throw Error("cannot open {}: {}. Save it again in one of these formats: {}", file.string(),
                scope.failure.empty() ? "it is damaged or of another kind" : scope.failure,
                drivers_for(content));
  }
  return dataset;
}

std::string as_utf8(const char* text, const std::string& encoding) {
  if (CPLIsUTF8(text, -1) != 0) return text;
  const std::unique_ptr<char, void (*)(void*)> recoded(
      CPLRecode(text, encoding.empty() ? "CP1252" : encoding.c_str(), CPL_ENC_UTF8), VSIFree);
  return recoded.get();
}

OGRLayer& choose_layer(GDALDataset& dataset, const TableOptions& options, bool (*wanted)(OGRLayer&)) {
  const std::string& name = options.sheet;
  if (std::string_view(dataset.GetDriverName()) == "DXF") {
    // Our labels and traces would be further rows.
    dataset.GetLayer(0)->SetAttributeFilter(
        fmt::format("Layer IS NULL OR Layer NOT IN ('{}', '{}')", dxf::kLabelLayer, dxf::kTraceLayer)
            .c_str());
  }
  std::vector<OGRLayer*> usual;
  for (OGRLayer* layer : dataset.GetLayers()) {
    const auto is_usual = [&](const std::string& word) { return is_among(word, options.usual_sheets); };
    if (std::ranges::any_of(words_of(layer->GetName()), is_usual)) usual.push_back(layer);
  }
  if (name.empty() && usual.size() == 1) return *usual.front();
  std::vector<std::string> names;
  std::vector<OGRLayer*> layers;
  for (OGRLayer* layer : dataset.GetLayers()) {
    if (name.empty() && dataset.GetLayerCount() > 1 && !wanted(*layer)) continue;
    names.emplace_back(layer->GetName());
    layers.push_back(layer);
  }
  if (layers.empty()) throw Error("it holds no table of points");
  if (name.empty() && layers.size() == 1) return *layers.front();
  if (const auto found = find_name(names, name)) return *layers[*found];
  throw Error("{}. Give {} with one of: {}",
              name.empty() ? "it has several sheets or layers" : "it has no sheet or layer '" + name + "'",
              options.sheet_flag, listed(names));
}

}  // namespace krige::gdal

namespace krige {

bool is_raster(const std::filesystem::path& file) {
  const FileKind kind = kind_of_file(file);
  const std::string extension = lower(file.extension().string());
  if (is_among(extension, ".tif .tiff .asc .grd .img .nc .bil .sdat")) return true;
  if (extension == ".csv" || (kind != FileKind::text && extension != ".gpkg")) return false;
  // ENVI files and ASCII grids go by many names, and a GeoPackage may hold tiles or features.
  gdal::register_all_drivers();
  const gdal::Scope scope;
  const std::string path = std::filesystem::absolute(file).string();
  const auto content = kind == FileKind::text ? gdal::Content::raster : gdal::Content::vector;
  CPLStringList drivers(CSLTokenizeString2(gdal::drivers_for(content), ",", 0));
  if (kind == FileKind::gis) {
    const gdal::Dataset features(GDALDataset::Open(path.c_str(), GDAL_OF_VECTOR, drivers.List()));
    return !features || features->GetLayerCount() == 0;
  }
  // The XYZ driver would claim any table.
  const int xyz = drivers.FindString("XYZ");
  drivers.Assign(CSLRemoveStrings(drivers.StealList(), xyz, 1, nullptr));
  return GDALIdentifyDriverEx(path.c_str(), GDAL_OF_RASTER, drivers.List(), nullptr) != nullptr;
}

}  // namespace krige
