#include <csv.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <fstream>

#include "libkrige/core/error.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/io/gdal.hpp"
#include "libkrige/io/geopackage.hpp"
#include "libkrige/io/point_table.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

using Fields = std::vector<const Field*>;

Field axis_field(const std::string& name, const Points& points, std::size_t axis) {
  Field field{name, std::vector<double>(points.size())};
  for (std::size_t i = 0; i < field.numbers.size(); ++i) field.numbers[i] = points[i][axis];
  return field;
}

std::vector<std::string> distinct_names(const Fields& fields, std::vector<std::string> reserved = {}) {
  const auto first = std::ssize(reserved);
  for (const Field* field : fields) reserved.push_back(unused_name(reserved, field->name));
  return {reserved.begin() + first, reserved.end()};
}

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
void append_csv_text(std::string& line, std::string_view text) {
  std::string cell(text);
  const bool is_formula =
      text.size() > 1 && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos;
  if (is_formula && parse_lab_value(text).kind != LabValue::Kind::number) cell.insert(0, "'");
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) {
    line += cell;
    return;
  }
  std::string quoted(2 * cell.size() + 2, '\0');
  line.append(quoted, 0, csv_write(quoted.data(), quoted.size(), cell.data(), cell.size()));
}

void append_csv_row(std::string& text, const Fields& fields, std::size_t row) {
  for (const Field* field : fields) {
    if (std::isnan(field->number(row))) {
      append_csv_text(text, field->text(row));
    } else {
      append_number(text, field->number(row));
    }
    text += ',';
  }
  text.back() = '\n';
}

void write_csv(const std::filesystem::path& file, const Fields& fields, std::size_t rows) {
  constexpr std::size_t chunk = 4096;
  std::vector<std::string> ready(32);
  std::vector<std::string> coming(ready.size());
  for (const std::string& name : distinct_names(fields)) {
    append_csv_text(ready[0], name);
    ready[0] += ',';
  }
  ready[0].back() = '\n';
  std::ofstream stream(file, std::ios::binary);
  const auto write_ready = [&] {
    for (const std::string& piece : ready) stream << piece;
    if (stream.flush()) return;
    throw Error("cannot write {}: {}. Free some disk space and try again", file.filename().string(),
                std::strerror(errno));
  };
  // One thread writes the last round's text while the others make the next.
  for (std::size_t start = 0; start < rows; start += chunk * coming.size()) {
    parallel_for(1 + coming.size(), [&](std::size_t task) {
      if (task == 0) return write_ready();
      std::string text = std::move(coming[task - 1]);
      text.clear();
      const std::size_t first = start + (task - 1) * chunk;
      for (std::size_t row = first; row < std::min(rows, first + chunk); ++row)
        append_csv_row(text, fields, row);
      coming[task - 1] = std::move(text);
    });
    std::swap(ready, coming);
  }
  write_ready();
}

// In a GIS a column has one type, so numbers with some <0.01 among them become text.
void write_geopackage(const std::filesystem::path& file, const Fields& fields, const PointTable& table) {
  const Database database(file, true, file.filename().string());
  database.run_script("PRAGMA synchronous = OFF; BEGIN");
  geopackage::start(database);
  const std::vector<std::string> names = distinct_names(fields, {"fid", "geom"});
  std::vector<geopackage::Column> columns;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    columns.push_back({names[i], !fields[i]->texts.empty() ? "TEXT"
                                 : fields[i]->is_integer   ? "INTEGER"
                                                           : "REAL"});
  }
  std::string layer = file.stem().string();
  if (lower(layer).starts_with("gpkg") || lower(layer).starts_with("sqlite_")) layer.insert(0, "points_");
  geopackage::create_points(database, layer, table.frame.working, table.points.dims > 2,
                            !table.lines.empty());
  geopackage::add_columns(database, layer, columns);
  geopackage::Inserter inserter(database, layer, names);
  for (std::size_t row = 0; row < table.points.size(); ++row) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i]->texts.empty()) {
        inserter.set(i, fields[i]->number(row));
      } else {
        inserter.set(i, fields[i]->label(row));
      }
    }
    table.lines.empty() ? inserter.insert(table.points[row]) : inserter.insert(table.lines[row]);
  }
  inserter.finish();
  database.run("COMMIT");
}

void fill_feature(OGRFeature& feature, const Fields& fields, std::span<const double> place, std::size_t row) {
  for (int i = 0; const Field* field : fields) {
    if (!field->texts.empty()) {
      feature.SetField(i, field->label(row).c_str());
    } else if (std::isfinite(field->number(row))) {
      feature.SetField(i, field->number(row));
    }
    ++i;
  }
  if (std::isnan(place[0])) return;
  OGRPoint point(place[0], place.size() > 1 ? place[1] : 0);
  if (place.size() > 2) point.setZ(place[2]);
  feature.SetGeometry(&point);
}

void set_line(OGRFeature& feature, const Points& vertices) {
  OGRLineString line;
  for (std::size_t i = 0; i < vertices.size(); ++i)
    line.addPoint(vertices[i][0], vertices[i][1], vertices[i][2]);
  feature.SetGeometry(&line);
}

void write_with_gdal(const std::filesystem::path& file, const Fields& fields, const Points& places,
                     const std::vector<Points>& lines, const Crs& crs) {
  gdal::register_all_drivers();
  const gdal::Scope scope;
  const std::string failure = "cannot write " + file.filename().string();
  const bool is_kml = lower(file.extension().string()) == ".kml";
  const std::vector<std::string> names = distinct_names(fields);
  // These drivers do not report a full disk, so the file is made in memory and copied by a call that does.
  const std::string draft = fmt::format("/vsimem/{}", static_cast<const void*>(&scope));
  const std::unique_ptr<const char, int (*)(const char*)> remove_draft(draft.c_str(), VSIUnlink);
  {
    CPLStringList options;
    if (is_kml && !names.empty()) options.SetNameValue("NameField", names.front().c_str());
    const gdal::Dataset dataset(GetGDALDriverManager()
                                    ->GetDriverByName(is_kml ? "KML" : "GeoJSON")
                                    ->Create(draft.c_str(), 0, 0, 0, GDT_Unknown, options.List()));
    scope.check(failure, dataset != nullptr);
    OGRLayer* layer = dataset->CreateLayer(file.stem().c_str(), gdal::reference_of(crs).get(),
                                           !lines.empty()    ? wkbLineString25D
                                           : places.dims > 2 ? wkbPoint25D
                                                             : wkbPoint);
    scope.check(failure, layer != nullptr);
    const int first_field = layer->GetLayerDefn()->GetFieldCount();  // KML starts with Name and Description.
    for (std::size_t i = 0; i < fields.size(); ++i) {
      std::string name = names[i];
      // The KML driver writes a field's name into XML as it is.
      if (is_kml)
        std::ranges::replace_if(
            name, [](char c) { return std::strchr("<>&\"", c) != nullptr; }, '_');
      OGRFieldDefn field(name.c_str(), !fields[i]->texts.empty() ? OFTString
                                       : fields[i]->is_integer   ? OFTInteger
                                                                 : OFTReal);
      layer->CreateField(&field);
    }
    const Field blank;
    Fields all(static_cast<std::size_t>(first_field), &blank);
    all.insert(all.end(), fields.begin(), fields.end());
    for (std::size_t row = 0; row < places.size(); ++row) {
      OGRFeature feature(layer->GetLayerDefn());
      fill_feature(feature, all, places[row], row);
      if (!lines.empty()) set_line(feature, lines[row]);
      scope.check(failure, layer->CreateFeature(&feature) == OGRERR_NONE);
    }
  }
  vsi_l_offset size = 0;
  const GByte* bytes = VSIGetMemFileBuffer(draft.c_str(), &size, FALSE);
  std::ofstream stream(file, std::ios::binary);
  stream.write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(size));
  stream.close();
  if (!stream) throw Error("{}: {}. Free some disk space and try again", failure, std::strerror(errno));
}

}  // namespace

std::string Field::label(std::size_t row) const {
  return std::isnan(number(row)) ? std::string(text(row)) : number_text(number(row));
}

void check_points_format(const std::filesystem::path& file, const Frame& frame) {
  const std::string extension = lower(file.extension().string());
  if (!is_among(extension, ".csv .gpkg .geojson .kml")) {
    throw UsageError("--out {}: the name must end in .csv, .gpkg, .geojson or .kml",
                     file.filename().string());
  }
  if (extension == ".kml" && frame.working.empty()) {
    throw Error(
        "KML is in longitude and latitude, but the samples have no CRS. Import them with --crs, or "
        "write .csv or .gpkg");
  }
}

void check_csv_format(const std::filesystem::path& file) {
  if (lower(file.extension().string()) != ".csv") throw UsageError("--out must end in .csv");
}

void write_points(const std::filesystem::path& file, const PointTable& table) {
  check_points_format(file, table.frame);
  const std::string extension = lower(file.extension().string());
  const bool has_crs = !table.frame.working.empty();
  const bool in_degrees = has_crs && is_among(extension, ".geojson .kml");
  Points degrees;
  if (in_degrees || (has_crs && table.coordinates_at)) {
    degrees = table.points;
    Reprojection(table.frame.working, wgs84()).apply(degrees);
  }
  Fields fields;
  for (const Field& field : table.fields) {
    for (const std::size_t size : {field.numbers.size(), field.texts.size()}) {
      if (size != 0 && size != table.points.size()) throw std::logic_error("a field of the wrong length");
    }
    fields.push_back(&field);
  }
  std::deque<Field> added;
  if (table.coordinates_at) {
    const std::size_t dims = table.points.dims;
    const bool is_map = dims == 2 || dims == 3 || has_crs;
    for (std::size_t axis = 0; axis < dims; ++axis) {
      added.push_back(axis_field(is_map && axis < 3 ? std::string(1, "xyz"[axis]) : table.frame.axes.at(axis),
                                 table.points, axis));
      const std::size_t position = std::min(*table.coordinates_at + axis, fields.size());
      fields.insert(fields.begin() + static_cast<std::ptrdiff_t>(position), &added.back());
    }
    for (std::size_t axis = 0; axis < 2 && has_crs; ++axis) {
      fields.push_back(&added.emplace_back(axis_field(axis == 0 ? "lon" : "lat", degrees, axis)));
      for (double& angle : added.back().numbers) angle = std::round(angle * 1e9) / 1e9;  // 0.1 mm
    }
  }
  if (extension == ".csv") {
    write_csv(file, fields, table.points.size());
  } else if (extension == ".gpkg") {
    write_geopackage(file, fields, table);
  } else {
    std::vector<Points> lines = table.lines;
    const Reprojection to_degrees = in_degrees ? Reprojection(table.frame.working, wgs84()) : Reprojection();
    for (Points& line : lines) to_degrees.apply(line);
    write_with_gdal(file, fields, in_degrees ? degrees : table.points, lines, in_degrees ? wgs84() : Crs());
  }
}

}  // namespace krige
