#include "libkrige/io/export/outlines.hpp"

#include <ogrsf_frmts.h>

#include <cmath>

#include "libkrige/io/gdal.hpp"

namespace krige {
namespace {

std::unique_ptr<OGRGeometry> grown_hull(const Points& places, double margin) {
  OGRMultiPoint points;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const OGRPoint point(places[i][0], places[i][1]);
    points.addGeometry(&point);
  }
  const std::unique_ptr<OGRGeometry> hull(points.ConvexHull());
  return std::unique_ptr<OGRGeometry>(hull ? hull->Buffer(margin, 6) : nullptr);
}

}  // namespace

std::vector<double> write_outlines(const std::filesystem::path& file, const Crs& crs,
                                   const std::vector<Points>& groups, double margin,
                                   std::vector<Field> fields) {
  gdal::register_all_drivers();
  const gdal::Scope scope;
  const std::string failure = "cannot write " + file.filename().string();
  gdal::Dataset dataset(
      GetGDALDriverManager()->GetDriverByName("GPKG")->Create(file.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  scope.check(failure, dataset != nullptr);
  // Unless it is told, GDAL takes a layer with no CRS to be in degrees.
  OGRSpatialReference local;
  local.SetLocalCS("Undefined Cartesian SRS");
  const auto reference = gdal::reference_of(crs);
  OGRLayer* layer =
      dataset->CreateLayer(file.stem().c_str(), reference ? reference.get() : &local, wkbPolygon);
  scope.check(failure, layer != nullptr);
  std::vector<double>& areas = fields.emplace_back(Field{"area"}).numbers;
  for (const Field& field : fields) {
    OGRFieldDefn column(field.name.c_str(), !field.texts.empty() ? OFTString
                                            : field.is_integer   ? OFTInteger
                                                                 : OFTReal);
    scope.check(failure, layer->CreateField(&column) == OGRERR_NONE);
  }
  scope.check(failure, dataset->StartTransaction() == OGRERR_NONE);
  for (std::size_t row = 0; row < groups.size(); ++row) {
    const std::unique_ptr<OGRGeometry> outline = grown_hull(groups[row], margin);
    scope.check(failure, outline != nullptr);
    areas.push_back(outline->toPolygon()->get_Area());
    OGRFeature feature(layer->GetLayerDefn());
    feature.SetGeometry(outline.get());
    for (int i = 0; const Field& field : fields) {
      if (!field.texts.empty()) feature.SetField(i, field.texts[row].c_str());
      if (std::isfinite(field.number(row))) feature.SetField(i, field.number(row));
      ++i;
    }
    scope.check(failure, layer->CreateFeature(&feature) == OGRERR_NONE);
  }
  scope.check(failure, dataset->CommitTransaction() == OGRERR_NONE);
  dataset.reset();
  scope.check(failure);
  return areas;
}

}  // namespace krige
