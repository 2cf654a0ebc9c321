#include <ogrsf_frmts.h>

#include <algorithm>

#include "libkrige/core/error.hpp"
#include "libkrige/io/export/dxf.hpp"
#include "libkrige/io/gdal.hpp"
#include "libkrige/io/table/rows.hpp"
#include "libkrige/io/table/shown_cells.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

// What a layer's text needs that GDAL does not do.
struct LayerReading {
  std::size_t geometry_columns = 0;
  std::string encoding = {};
  std::vector<ShownCell> shown = {};
};

std::string field_text(const OGRFeature& feature, int field, const LayerReading& reading) {
  if (!feature.IsFieldSetAndNotNull(field)) return {};
  const OGRFieldDefn& definition = *feature.GetFieldDefnRef(field);
  if (definition.GetType() != OFTReal)
    return gdal::as_utf8(feature.GetFieldAsString(field), reading.encoding);
  // GDAL's own text would round to 15 digits.
  const double number = feature.GetFieldAsDouble(field);
  return definition.GetSubType() == OFSTFloat32 ? fmt::format("{}", static_cast<float>(number))
                                                : number_text(number);
}

std::optional<OGRPoint> point_of(const OGRFeature& feature) {
  const OGRGeometry* geometry = feature.GetGeometryRef();
  if (geometry == nullptr || geometry->IsEmpty() != 0) return {};
  const OGRwkbGeometryType type = wkbFlatten(geometry->getGeometryType());
  if (type == wkbPoint) return *geometry->toPoint();
  if (type == wkbLineString && feature.GetFieldIndex("rank") >= 0 && feature.GetFieldIndex("dip") >= 0) {
    const OGRLineString& hole = *geometry->toLineString();  // Of a plan, which starts at its collar.
    return OGRPoint(hole.getX(0), hole.getY(0), hole.getZ(0));
  }
  if (type == wkbMultiPoint && geometry->toMultiPoint()->getNumGeometries() == 1) {
    return *geometry->toMultiPoint()->getGeometryRef(0);
  }
  throw Error("feature {} is a {}, not a point. Convert the layer to single points in a GIS",
              feature.GetFID(), geometry->getGeometryName());
}

// GDAL loses count of the rows in a gap of some thousands.
[[noreturn]] void fail_to_place(const ShownCell& cell) {
  throw Error(
      "the format of {} in row {} cannot be read. Delete any empty rows above it, or save the sheet as CSV",
      cell.shown, cell.row);
}

void scan_layer(OGRLayer& layer, const LayerReading& reading, const RowVisitor& visit) {
  const std::size_t geometry_columns = reading.geometry_columns;
  const gdal::Scope scope;
  std::vector<std::string> texts;
  std::vector<std::string_view> cells;
  std::size_t line = 0;
  auto shown = reading.shown.begin();
  for (const auto& feature : layer) {
    texts.clear();
    for (int i = 0; i < feature->GetFieldCount(); ++i) texts.push_back(field_text(*feature, i, reading));
    ++line;
    for (; shown != reading.shown.end() && shown->row == line; ++shown) {
      if (shown->column >= texts.size() || texts[shown->column] != shown->kept) fail_to_place(*shown);
      texts[shown->column] = shown->shown;
    }
    const std::size_t width = texts.size() + geometry_columns;
    if (const auto point = geometry_columns > 0 ? point_of(*feature) : std::nullopt) {
      texts.push_back(number_text(point->getX()));
      texts.push_back(number_text(point->getY()));
      if (point->Is3D() != 0) texts.push_back(number_text(point->getZ()));
    }
    texts.resize(width);
    cells.resize(width);
    std::ranges::transform(texts, cells.begin(), trimmed);
    if (!std::ranges::all_of(cells, &std::string_view::empty) && !visit(cells, line)) return;
  }
  scope.check("it cannot be read to its end");  // A read error ends the loop as the end of the file does.
  if (shown != reading.shown.end()) fail_to_place(*shown);
}

}  // namespace

RowSource open_sheet_rows(const std::filesystem::path& file, const TableOptions& options) {
  // GDAL loads a sheet when it is first used, so these must hold until then.
  const CPLConfigOptionSetter xlsx_headers("OGR_XLSX_HEADERS", "DISABLE", false);
  const CPLConfigOptionSetter xlsx_types("OGR_XLSX_FIELD_TYPES", "STRING", false);
  const CPLConfigOptionSetter ods_headers("OGR_ODS_HEADERS", "DISABLE", false);
  const CPLConfigOptionSetter ods_types("OGR_ODS_FIELD_TYPES", "STRING", false);
  const CPLConfigOptionSetter xls_headers("OGR_XLS_HEADERS", "DISABLE", false);
  const CPLConfigOptionSetter xls_types("OGR_XLS_FIELD_TYPES", "STRING", false);
  const std::shared_ptr<GDALDataset> dataset = gdal::open(file, gdal::Content::workbook);
  const gdal::Scope scope;
  OGRLayer& sheet = gdal::choose_layer(*dataset, options, [](OGRLayer& layer) {
    return layer.GetFeatureCount() > 1 && layer.GetLayerDefn()->GetFieldCount() > 1;
  });
  scope.check("its sheet cannot be read", sheet.GetFeatureCount() >= 0);
  RowSource source;
  LayerReading reading;
  if (std::string_view(dataset->GetDriverName()) == "XLSX")
    reading.shown = shown_cells(file, sheet.GetName());
  source.scan = [dataset, &sheet, reading](const RowVisitor& visit) { scan_layer(sheet, reading, visit); };
  return source;
}

RowSource open_feature_rows(const std::filesystem::path& file, const TableOptions& options) {
  const CPLConfigOptionSetter dates("OGR_GEOJSON_DATE_AS_STRING", "YES", false);  // Or 12-03-04 is respelt.
  const std::shared_ptr<GDALDataset> dataset = gdal::open(file, gdal::Content::vector);
  const gdal::Scope scope;
  OGRLayer& layer = gdal::choose_layer(*dataset, options, [](OGRLayer& candidate) {
    const OGRwkbGeometryType type = wkbFlatten(candidate.GetGeomType());
    return (type == wkbPoint || type == wkbMultiPoint || type == wkbUnknown) &&
           candidate.GetFeatureCount() > 0;
  });
  check_row_count(static_cast<std::size_t>(std::max<GIntBig>(0, layer.GetFeatureCount(FALSE))));
  RowSource source;
  const OGRFeatureDefn& fields = *layer.GetLayerDefn();
  for (int i = 0; i < fields.GetFieldCount(); ++i)
    source.names.push_back(gdal::as_utf8(fields.GetFieldDefn(i)->GetNameRef(), options.encoding));
  for (const auto& feature : layer) {
    const auto point = point_of(*feature);
    if (!point) continue;
    source.geometry_columns = point->Is3D() != 0 ? 3 : 2;
    source.crs = gdal::crs_of(layer.GetSpatialRef());
    if (std::string_view(dataset->GetDriverName()) == "DXF") source.crs = dxf::stated_crs(file);
    break;
  }
  for (std::size_t i = 0; i < source.geometry_columns; ++i) source.names.emplace_back(1, "xyz"[i]);
  const LayerReading reading{source.geometry_columns, options.encoding};
  source.scan = [dataset, &layer, reading](const RowVisitor& visit) { scan_layer(layer, reading, visit); };
  return source;
}

}  // namespace krige
