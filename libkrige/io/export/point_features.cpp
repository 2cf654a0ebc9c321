#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "libkrige/core/error.hpp"
#include "libkrige/io/export/point_writers.hpp"
#include "libkrige/io/gdal.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

constexpr std::size_t kDbfNameBytes = 10;
constexpr std::size_t kDbfTextBytes = 254;

void fill_feature(OGRFeature& feature, const std::vector<const Field*>& fields, std::span<const double> place,
                  std::size_t row) {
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

// Names that fit are kept. The others are cut between letters, and numbered where they would be the same.
std::vector<std::string> dbf_names(std::vector<std::string> names) {
  for (std::string& name : names) {
    const std::string whole = name;
    for (int number = 1; name.size() > kDbfNameBytes; ++number) {
      const std::string suffix = number == 1 ? "" : fmt::format("_{}", number);
      std::size_t size = kDbfNameBytes - suffix.size();
      while (size > 0 && (whole[size] & 0xC0) == 0x80) --size;
      const std::string cut = std::string(trimmed(whole.substr(0, size))) + suffix;
      if (!find_name(names, cut)) name = cut;
    }
  }
  return names;
}

// A Shapefile keeps numbers as text of a fixed width, where the usual 15 decimals would lose small ones.
void fit_dbf_column(OGRFieldDefn& column, const Field& field, std::size_t rows) {
  if (column.GetType() == OFTString) {
    std::size_t widest = 1;
    for (std::size_t row = 0; row < rows; ++row) widest = std::max(widest, field.label(row).size());
    if (widest > kDbfTextBytes) {
      throw Error("column '{}' has text of over {} bytes, which a Shapefile cannot hold. Write .gpkg or .csv",
                  field.name, kDbfTextBytes);
    }
    column.SetWidth(static_cast<int>(widest));
  } else if (column.GetType() == OFTReal) {
    int least = 1;
    int most = 0;
    for (const double number : field.numbers) {
      if (number == 0 || !std::isfinite(number)) continue;
      const auto power = static_cast<int>(std::floor(std::log10(std::abs(number))));
      least = std::min(least, power);
      most = std::max(most, power);
    }
    column.SetPrecision(std::min(16 - least, 30));
    column.SetWidth(std::min(most + 4 + column.GetPrecision(), static_cast<int>(kDbfTextBytes)));
  }
}

void write_feature_draft(const std::string& draft, const std::filesystem::path& file, const PointRows& rows) {
  const gdal::Scope scope;
  const std::string failure = "cannot write " + file.filename().string();
  const bool is_kml = draft.ends_with(".kml");
  const bool is_shapefile = draft.ends_with(".shp");
  const std::vector<std::string> names = is_shapefile ? dbf_names(rows.names()) : rows.names();
  CPLStringList options;
  if (is_kml && !names.empty()) options.SetNameValue("NameField", names.front().c_str());
  CPLStringList layer_options;
  if (is_shapefile) layer_options.SetNameValue("ENCODING", "UTF-8");
  const char* driver = is_kml ? "KML" : is_shapefile ? "ESRI Shapefile" : "GeoJSON";
  const gdal::Dataset dataset(GetGDALDriverManager()->GetDriverByName(driver)->Create(
      draft.c_str(), 0, 0, 0, GDT_Unknown, options.List()));
  scope.check(failure, dataset != nullptr);
  const OGRwkbGeometryType type = rows.shapes != nullptr
                                      ? (rows.shapes->of_lines ? wkbLineString : wkbMultiPolygon)
                                  : !rows.lines.empty()  ? wkbLineString25D
                                  : rows.places.dims > 2 ? wkbPoint25D
                                                         : wkbPoint;
  OGRLayer* layer = dataset->CreateLayer(file.stem().c_str(), gdal::reference_of(rows.crs).get(), type,
                                         layer_options.List());
  scope.check(failure, layer != nullptr);
  const Field blank;
  // KML starts with Name and Description.
  std::vector<const Field*> all(static_cast<std::size_t>(layer->GetLayerDefn()->GetFieldCount()), &blank);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Field& field = *all.emplace_back(rows.fields[i]);
    std::string name = names[i];
    // The KML driver writes a field's name into XML as it is.
    if (is_kml)
      std::ranges::replace_if(
          name, [](char c) { return std::strchr("<>&\"", c) != nullptr; }, '_');
    OGRFieldDefn column(name.c_str(), !field.texts.empty() ? OFTString
                                      : field.is_integer   ? OFTInteger
                                                           : OFTReal);
    if (is_shapefile) fit_dbf_column(column, field, rows.places.size());
    scope.check(failure, layer->CreateField(&column) == OGRERR_NONE);
  }
  for (std::size_t row = 0; row < rows.places.size(); ++row) {
    OGRFeature feature(layer->GetLayerDefn());
    fill_feature(feature, all, rows.places[row], row);
    if (!rows.lines.empty()) set_line(feature, rows.lines[row]);
    if (rows.shapes != nullptr)
      feature.SetGeometryDirectly(geometry_of(rows.shapes->shapes[row], rows.shapes->of_lines).release());
    scope.check(failure, layer->CreateFeature(&feature) == OGRERR_NONE);
  }
}

}  // namespace

// These drivers do not report a full disk, so the files are made in memory and copied by a call that does.
void write_point_features(const std::filesystem::path& file, const PointRows& rows) {
  gdal::register_all_drivers();
  const gdal::Scope scope;
  const std::string folder = fmt::format("/vsimem/{}", static_cast<const void*>(&scope));
  VSIMkdir(folder.c_str(), 0700);
  const std::unique_ptr<const char, int (*)(const char*)> remove_drafts(folder.c_str(), VSIRmdirRecursive);
  const std::string extension = lower(file.extension().string());
  write_feature_draft(folder + "/points" + extension, file, rows);
  const CPLStringList drafts(VSIReadDir(folder.c_str()));
  if (extension == ".shp" && !rows.crs.empty() && drafts.FindString("points.prj") < 0)
    throw Error("a Shapefile cannot name the CRS {}. Write .gpkg", rows.crs.label);
  for (int i = 0; i < drafts.size(); ++i) {
    const std::filesystem::path draft = std::filesystem::path(folder) / drafts[i];
    std::filesystem::path target = file;
    if (draft.extension() != extension) target.replace_extension(draft.extension());
    vsi_l_offset size = 0;
    const GByte* bytes = VSIGetMemFileBuffer(draft.c_str(), &size, FALSE);
    std::ofstream stream(target, std::ios::binary);
    stream.write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(size));
    check_written(stream, file);
  }
}

}  // namespace krige
