#include "libkrige/io/area/polygon_layer.hpp"

#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>

#include "libkrige/core/error.hpp"
#include "libkrige/io/area/area_rings.hpp"
#include "libkrige/io/area/area_shapes.hpp"
#include "libkrige/io/export/dxf.hpp"
#include "libkrige/io/gdal.hpp"
#include "libkrige/io/limits.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

std::vector<Ring> rings_of_feature(const OGRFeature& feature) {
  const OGRGeometry* drawn = feature.GetGeometryRef();
  if (drawn == nullptr || drawn->IsEmpty() != 0) return {};
  const std::unique_ptr<OGRGeometry> geometry(drawn->getLinearGeometry());
  if (!geometry) return {};
  if (wkbFlatten(geometry->getGeometryType()) != wkbLineString) return rings_of(*geometry);
  Points line = corners_of(*geometry->toLineString());
  return is_ring(line) ? std::vector<Ring>{{std::move(line)}} : std::vector<Ring>();
}

bool is_point_layer(OGRLayer& layer) {
  const OGRwkbGeometryType type = wkbFlatten(layer.GetGeomType());
  return type == wkbPoint || type == wkbMultiPoint;
}

bool holds_polygons(OGRLayer& layer) {
  if (is_point_layer(layer) || layer.GetGeomType() == wkbNone) return false;
  for (const auto& feature : layer) {
    if (!rings_of_feature(*feature).empty()) return true;
  }
  return false;
}

/// A file that has a layer of points too is taken for that, unless a layer is named.
OGRLayer* layer_of_polygons(GDALDataset& dataset, const TableOptions& options, bool is_cad) {
  if (options.sheet.empty() || is_cad) {
    bool has_polygons = false;
    for (OGRLayer* layer : dataset.GetLayers()) {
      if (is_point_layer(*layer) && layer->GetFeatureCount() > 0) return nullptr;
      has_polygons = has_polygons || holds_polygons(*layer);
    }
    if (!has_polygons) return nullptr;
  }
  OGRLayer& layer = is_cad ? *dataset.GetLayer(0) : gdal::choose_layer(dataset, options, holds_polygons);
  return holds_polygons(layer) ? &layer : nullptr;
}

void add_cells(const OGRFeature& feature, const std::string& encoding, std::vector<Field>& fields) {
  for (int i = 0; Field & field : fields) {
    const OGRFieldDefn& column = *feature.GetFieldDefnRef(i);
    // A 64-bit id would lose digits as a number.
    if (column.GetType() == OFTReal || column.GetType() == OFTInteger) {
      field.is_integer = column.GetType() == OFTInteger;
      field.numbers.push_back(feature.IsFieldSetAndNotNull(i) ? feature.GetFieldAsDouble(i) : kNoNumber);
    } else {
      field.texts.push_back(gdal::as_utf8(feature.GetFieldAsString(i), encoding));
    }
    ++i;
  }
}

/// Whole numbers that a GIS's plain integer holds go back to being numbers.
void narrow_integers(Field& field) {
  if (std::ranges::any_of(field.texts, [](const std::string& text) { return text.size() > 9; })) return;
  for (const std::string& text : std::exchange(field.texts, {}))
    field.numbers.push_back(text.empty() ? kNoNumber : std::stod(text));
  field.is_integer = true;
}

void check_last_polygon(PolygonLayer& found) {
  const std::size_t row = found.table.shapes.size() - 1;
  if (found.table.shapes[row].empty()) found.without_shape.push_back(row);
  const std::string fault = why_invalid(found.table.shapes[row]);
  if (fault.empty()) return;
  if (found.invalid.empty()) found.first_fault = fault;
  found.invalid.push_back(row);
}

void move_polygons(PolygonLayer& found, const Crs& stated, const Frame& frame, const std::string& name) {
  AreaShapes all;
  for (std::vector<Ring>& shape : found.table.shapes) std::ranges::move(shape, std::back_inserter(all.rings));
  move_shapes(all, stated, frame, name);
  auto next = all.rings.begin();
  for (std::vector<Ring>& shape : found.table.shapes) {
    for (Ring& ring : shape) ring = std::move(*next++);
  }
  found.notes = std::move(all.notes);
}

void read_polygons(OGRLayer& layer, const TableOptions& options, bool is_cad, PolygonLayer& found) {
  const gdal::Scope scope;
  const OGRFeatureDefn& columns = *layer.GetLayerDefn();
  std::vector<Field>& fields = found.table.fields;
  for (int i = 0; i < columns.GetFieldCount(); ++i)
    fields.push_back({gdal::as_utf8(columns.GetFieldDefn(i)->GetNameRef(), options.encoding)});
  std::size_t corners = 0;
  for (const auto& feature : layer) {
    if (is_cad && !options.sheet.empty() && lower(feature->GetFieldAsString("Layer")) != lower(options.sheet))
      continue;
    for (const Ring& ring : found.table.shapes.emplace_back(rings_of_feature(*feature)))
      corners += ring.corners.size();
    if (corners > limits::kAreaCorners)
      throw Error("it is past the limit of {}. Simplify or clip it", counted(limits::kAreaCorners, "corner"));
    add_cells(*feature, options.encoding, fields);
    check_last_polygon(found);
  }
  scope.check("it cannot be read to its end");
  if (found.table.shapes.empty()) throw Error("it has no layer '{}'", options.sheet);
  for (int i = 0; i < columns.GetFieldCount(); ++i) {
    if (columns.GetFieldDefn(i)->GetType() == OFTInteger64) narrow_integers(fields[i]);
  }
}

}  // namespace

std::optional<PolygonLayer> PolygonLayer::read(const std::filesystem::path& file, const PointOptions& options,
                                               const Frame& frame) {
  if (kind_of_file(file) != FileKind::gis) return std::nullopt;
  const CPLConfigOptionSetter arcs("OGR_ARC_STEPSIZE", "1", false);
  const CPLConfigOptionSetter dates("OGR_GEOJSON_DATE_AS_STRING", "YES", false);
  const gdal::Dataset dataset = gdal::open(file, gdal::Content::vector);
  const bool is_cad = std::string_view(dataset->GetDriverName()) == "DXF";
  const gdal::Scope scope;
  PolygonLayer found;
  found.table.crs = frame.working;
  Crs stated;
  try {
    OGRLayer* layer = layer_of_polygons(*dataset, options.table, is_cad);
    if (layer == nullptr) return std::nullopt;
    stated = is_cad ? dxf::stated_crs(file) : gdal::crs_of(layer->GetSpatialRef());
    read_polygons(*layer, options.table, is_cad, found);
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
  move_polygons(found, options.crs.empty() ? stated : parse_crs(options.crs), frame, file.string());
  return found;
}

}  // namespace krige
