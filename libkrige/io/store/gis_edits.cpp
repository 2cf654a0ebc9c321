#include "libkrige/io/store/gis_edits.hpp"

#include <cmath>

#include "libkrige/core/error.hpp"
#include "libkrige/io/gdal.hpp"
#include "libkrige/io/json.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

std::vector<std::string> first_cells(Statement rows) {
  std::vector<std::string> cells;
  while (rows.step()) cells.push_back(rows[0].text());
  return cells;
}

// Programs spell one CRS in many ways, so what counts is whether the change would move a point.
bool gives_same_places(const Database& database, const Layer& layer, const Crs& declared) try {
  if (layer.frame.working.empty()) return false;
  const Reprojection back(declared, layer.frame.working);
  if (back.is_identity()) return true;
  Statement corner = database.query(
      "SELECT min_x, min_y FROM gpkg_contents WHERE table_name = ? COLLATE NOCASE", layer.name);
  if (!corner.step()) return false;
  const double x = corner[0].number();
  const double y = corner[1].number();
  Points moved{2, {x, y}};
  back.apply(moved);
  return std::hypot(moved[0][0] - x, moved[0][1] - y) < 0.01;
} catch (const Error&) {  // no known way leads from one datum to the other
  return false;
}

}  // namespace

std::string geometry_column(const Database& database, const std::string& table) {
  Statement name = database.query(
      "SELECT column_name FROM gpkg_geometry_columns WHERE table_name = ? COLLATE NOCASE", table);
  return name.step() ? name[0].text() : "geom";
}

std::string declared_wkt(const Database& database, const std::string& table) {
  // The WKT 2 is in a column that only some files have.
  for (const std::string& column : first_cells(database.query(
           "SELECT name FROM pragma_table_info('gpkg_spatial_ref_sys') WHERE name IN ('definition', "
           "'definition_12_063') ORDER BY name"))) {
    Statement wkt = database.query(
        fmt::format("SELECT {0} FROM gpkg_spatial_ref_sys JOIN gpkg_geometry_columns USING (srs_id) WHERE "
                    "table_name = ? COLLATE NOCASE AND lower({0}) <> 'undefined'",
                    column),
        table);
    if (wkt.step()) return wkt[0].text();
  }
  return {};
}

std::string crs_trouble(const Store& store, const Layer& layer) {
  const Database& database = store.database();
  const std::string wkt = declared_wkt(database, layer.name);
  // The same text as was written settles it without opening PROJ's database.
  Statement frame = database.query("SELECT frame FROM krige_layers WHERE name = ?", layer.name);
  const Json written = frame.step() ? Json::parse(frame[0].bytes())["declared"] : Json();
  if (wkt.empty() || (!written.is_null() && written.text() == wkt)) return {};
  const Crs declared = gdal::crs_of(gdal::reference_of({wkt, layer.name, "", 0}).get());
  if (declared.empty() || gives_same_places(database, layer, declared)) return {};
  const Crs& working = layer.frame.working;
  return fmt::format(
      "layer '{0}' was made {1}, but has since been saved in {2}, so it cannot be used. {3}, or start a new "
      "project from it: krige import NEW.gpkg {4} --sheet {0}",
      layer.name, working.empty() ? "with no CRS" : "in " + working.label, declared.label,
      working.empty() ? "Restore it from a copy" : "Reproject it back", database.name());
}

std::string rename_trouble(const Store& store) {
  const Database& database = store.database();
  const std::vector<std::string> gone = first_cells(
      database.query("SELECT name FROM krige_layers WHERE name NOT IN (SELECT name FROM sqlite_master)"));
  std::vector<std::string> unknown = first_cells(database.query(
      "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN (SELECT name FROM krige_layers)"));
  std::erase_if(unknown, is_reserved_layer_name);
  if (gone.empty() || unknown.empty()) return {};
  return fmt::format(
      "{0} has lost {1} ({2}), and has {3} that krige does not know ({4}). If a layer was renamed, give it "
      "its old name again, or import it: krige import {0} {0} --sheet {5} --layer NEW",
      database.name(), counted(gone.size(), "layer"), listed(gone), counted(unknown.size(), "table"),
      listed(unknown), unknown.size() == 1 ? unknown[0] : "TABLE");
}

std::vector<std::string> other_layers(const std::filesystem::path& file) {
  if (lower(file.extension().string()) != ".gpkg") return {};
  try {
    const Database database(file, false, file.string());
    return first_cells(
        database.query("SELECT table_name FROM gpkg_contents WHERE table_name COLLATE NOCASE NOT IN (?1, "
                       "'points_' || ?1, 'layer_styles', 'ogr_empty_table') "
                       "AND NOT (?1 = 'contours' AND table_name = 'contour_bands')",  // Written together.
                       file.stem().string()));
  } catch (const Error&) {
    return {};  // A GeoPackage only in name.
  }
}

}  // namespace krige
