#include <ogr_geometry.h>

#include "libkrige/io/export/point_writers.hpp"
#include "libkrige/io/store/geopackage.hpp"
#include "libkrige/io/store/styles.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

void insert_geometry(geopackage::Inserter& inserter, const OGRGeometry* geometry) {
  if (geometry == nullptr) return inserter.insert(std::array{kNoNumber});
  std::vector<unsigned char> binary(geometry->WkbSize());
  geometry->exportToWkb(wkbNDR, binary.data(), wkbVariantIso);
  OGREnvelope box;
  geometry->getEnvelope(&box);
  inserter.insert(binary, {box.MinX, box.MinY, box.MaxX, box.MaxY});
}

}  // namespace

// In a GIS a column has one type, so numbers with some <0.01 among them become text.
void write_point_geopackage(const std::filesystem::path& file, const PointRows& table) {
  const std::vector<const Field*>& fields = table.fields;
  const Database database(file, true, file.filename().string());
  database.run_script("PRAGMA synchronous = OFF; BEGIN");
  if (!database.has_table("gpkg_contents")) geopackage::start(database);
  const ShapeTable* shapes = table.shapes;
  const std::vector<std::string> names = table.names({"fid", "geom"});
  std::vector<geopackage::Column> columns;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    columns.push_back({names[i], !fields[i]->texts.empty() ? "TEXT"
                                 : fields[i]->is_integer   ? "INTEGER"
                                                           : "REAL"});
  }
  std::string layer = shapes != nullptr && !shapes->name.empty() ? shapes->name : file.stem().string();
  if (lower(layer).starts_with("gpkg") || lower(layer).starts_with("sqlite_")) layer.insert(0, "points_");
  if (shapes != nullptr) {
    geopackage::create_features(database, layer, table.crs, false,
                                shapes->of_lines ? "LINESTRING" : "MULTIPOLYGON");
    style::put(database, layer, shapes->style);
  } else {
    geopackage::create_points(database, layer, table.crs, table.places.dims > 2, !table.lines.empty());
  }
  geopackage::add_columns(database, layer, columns);
  geopackage::Inserter inserter(database, layer, names);
  for (std::size_t row = 0; row < table.places.size(); ++row) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i]->texts.empty()) {
        inserter.set(i, fields[i]->number(row));
      } else {
        inserter.set(i, fields[i]->label(row));
      }
    }
    if (shapes != nullptr) {
      insert_geometry(inserter, geometry_of(shapes->shapes[row], shapes->of_lines).get());
    } else {
      table.lines.empty() ? inserter.insert(table.places[row]) : inserter.insert(table.lines[row]);
    }
  }
  inserter.finish();
  database.run("COMMIT");
}

}  // namespace krige
