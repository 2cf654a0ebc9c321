#include "libkrige/io/area/boundary_files.hpp"

#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "libkrige/core/error.hpp"
#include "libkrige/io/area/area_rings.hpp"
#include "libkrige/io/export/dxf.hpp"
#include "libkrige/io/gdal.hpp"
#include "libkrige/io/limits.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

using OwnedGeometry = std::unique_ptr<OGRGeometry>;

/// Two polygons overlap if they share more than this of the smaller: less is a sliver from digitising.
constexpr double kLeastOverlap = 1e-6;

/// The features of the one layer that is meant.
class BoundaryLayer {
 public:
  BoundaryLayer(const std::filesystem::path& file, const AreaOptions& options, int dimension)
      : dataset_(gdal::open(file, gdal::Content::vector)), name_(options.name) {
    const gdal::Scope scope;
    const bool is_cad = std::string_view(dataset_->GetDriverName()) == "DXF";
    std::vector<std::string> names;
    for (OGRLayer* source : dataset_->GetLayers()) {
      const OGRwkbGeometryType type = wkbFlatten(source->GetGeomType());
      if (type == wkbNone || type == wkbPoint) continue;
      for (auto& feature : *source) {
        const std::string layer = is_cad ? feature->GetFieldAsString("Layer") : source->GetName();
        const OGRGeometry* geometry = feature->GetGeometryRef();
        if (geometry != nullptr && geometry->getDimension() >= dimension && !find_name(names, layer))
          names.push_back(layer);
        features.emplace_back(layer, std::move(feature));
      }
    }
    scope.check(name_ + " cannot be read to its end");
    const std::string chosen =
        choose(names, options.layer, dimension == 2 ? "polygons" : "lines or polygons");
    std::erase_if(features, [&](const auto& each) { return lower(each.first) != lower(chosen); });
    crs = is_cad ? dxf::stated_crs(file)
                 : gdal::crs_of(dataset_->GetLayerByName(chosen.c_str())->GetSpatialRef());
  }

  /// Calls `use` with each line or polygon in a geometry.
  static void for_each_part(const OGRGeometry& geometry, const std::function<void(const OGRGeometry&)>& use) {
    const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
    if (geometry.IsEmpty() != 0) return;
    if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
      for (const OGRGeometry* part : *geometry.toGeometryCollection()) for_each_part(*part, use);
    } else if (OGR_GT_IsNonLinear(type) != 0) {
      use(*OwnedGeometry(geometry.getLinearGeometry()));
    } else if (type == wkbLineString || type == wkbPolygon) {
      use(geometry);
    }
  }

  Points checked_corners(const OGRSimpleCurve& line) {
    Points found = corners_of(line);
    corners_ += found.size();
    if (corners_ > limits::kAreaCorners)
      throw Error("{} is past the limit of {}. Simplify or clip it", name_,
                  counted(limits::kAreaCorners, "corner"));
    if (!std::ranges::all_of(found.coordinates, [](double x) { return std::abs(x) < kLargestCoordinate; }))
      throw Error("{}: a corner's coordinates are not numbers. Repair it in a GIS", name_);
    return found;
  }

 private:
  [[nodiscard]] std::string choose(const std::vector<std::string>& names, const std::string& asked,
                                   std::string_view kind) const {
    if (names.empty()) throw Error("{} has no {}", name_, kind);
    if (const auto found = find_name(names, asked)) return names[*found];
    if (!asked.empty())
      throw Error("{} has no layer '{}' of {}. It has: {}", name_, asked, kind, listed(names));
    if (names.size() == 1) return names[0];
    throw Error("{} has several layers: {}. Name one, as in {}", name_, listed(names),
                shell_word(name_ + ':' + names[0]));
  }

  gdal::Dataset dataset_;
  std::string name_;
  std::size_t corners_ = 0;

 public:
  std::vector<std::pair<std::string, OGRFeatureUniquePtr>> features;  ///< After the dataset, to go before it.
  Crs crs;
};

struct LabelledPolygon {
  std::string domain;
  OwnedGeometry shape;
  double area;
};

std::size_t count_overlaps(const std::vector<LabelledPolygon>& polygons) {
  std::vector<OGREnvelope> boxes(polygons.size());
  for (std::size_t k = 0; k < boxes.size(); ++k) polygons[k].shape->getEnvelope(&boxes[k]);
  std::size_t count = 0;
  for (std::size_t a = 0; a < boxes.size(); ++a) {
    for (std::size_t b = a + 1; b < boxes.size(); ++b) {
      if (boxes[a].Intersects(boxes[b]) == 0 || polygons[a].domain == polygons[b].domain) continue;
      const OwnedGeometry both(polygons[a].shape->Intersection(polygons[b].shape.get()));
      if (both && both->getDimension() == 2 &&
          OGR_G_Area(OGRGeometry::ToHandle(both.get())) > kLeastOverlap * polygons[a].area)
        ++count;
    }
  }
  return count;
}

int attribute_position(const OGRFeature& feature, std::string& attribute, const std::string& file) {
  std::vector<std::string> fields;
  fields.reserve(feature.GetFieldCount());
  for (int k = 0; k < feature.GetFieldCount(); ++k)
    fields.emplace_back(feature.GetFieldDefnRef(k)->GetNameRef());
  const auto found = find_name(fields, attribute);
  if (!found) throw Error("{} has no attribute '{}'. It has: {}", file, attribute, listed(fields, 30));
  attribute = fields[*found];
  return static_cast<int>(*found);
}

std::vector<LabelledPolygon> labelled_polygons(BoundaryLayer& layer, const std::string& file,
                                               BoundaryFile& read) {
  const int field = attribute_position(*layer.features.front().second, read.attribute, file);
  std::vector<LabelledPolygon> polygons;
  std::size_t invalid = 0, unnamed = 0, shapeless = 0;
  for (const auto& each : layer.features) {
    const std::string domain(trimmed(each.second->GetFieldAsString(field)));
    const std::size_t before = polygons.size();
    const auto keep = [&](const OGRGeometry& part) {
      if (part.getDimension() == 2)
        polygons.push_back({domain, OwnedGeometry(part.clone()), part.toPolygon()->get_Area()});
    };
    const auto repair = [&](const OGRGeometry& part) {
      if (part.getDimension() != 2) return;
      for (const OGRLinearRing* ring : *part.toPolygon()) layer.checked_corners(*ring);
      if (part.IsValid() != 0) return keep(part);
      ++invalid;
      const OwnedGeometry closed(part.clone());
      closed->closeRings();
      if (const OwnedGeometry valid(closed->MakeValid()); valid) BoundaryLayer::for_each_part(*valid, keep);
    };
    const OGRGeometry* geometry = each.second->GetGeometryRef();
    if (!domain.empty() && geometry != nullptr) BoundaryLayer::for_each_part(*geometry, repair);
    if (polygons.size() == before) ++(domain.empty() ? unnamed : shapeless);
  }
  if (invalid > 0)
    read.warnings.push_back(fmt::format("{} of {} repaired.", counted(invalid, "invalid polygon"), file));
  if (unnamed > 0)
    read.warnings.push_back(
        fmt::format("{} of {} left out, with no '{}'.", counted(unnamed, "feature"), file, read.attribute));
  if (shapeless > 0)
    read.warnings.push_back(
        fmt::format("{} of {} left out, with no area.", counted(shapeless, "feature"), file));
  return polygons;
}

}  // namespace

BoundaryFile read_fault_lines(const std::filesystem::path& file, const Frame& frame,
                              const AreaOptions& options) {
  BoundaryLayer layer(file, options, 1);
  AreaShapes shapes;
  std::size_t shapeless = 0;
  const auto add = [&](const OGRSimpleCurve& curve, bool is_closed) {
    Points line = layer.checked_corners(curve);
    if (!(curve.get_Length() > 0)) return;
    if (is_closed) line.push_back(std::array{line[0][0], line[0][1]});
    shapes.lines.push_back(std::move(line));
  };
  const auto add_part = [&](const OGRGeometry& part) {
    if (part.getDimension() == 1) return add(*part.toLineString(), part.toLineString()->get_IsClosed() != 0);
    for (const OGRLinearRing* ring : *part.toPolygon()) add(*ring, true);
  };
  for (const auto& each : layer.features) {
    const std::size_t before = shapes.lines.size();
    if (const OGRGeometry* geometry = each.second->GetGeometryRef())
      BoundaryLayer::for_each_part(*geometry, add_part);
    shapeless += shapes.lines.size() == before ? 1 : 0;
  }
  if (shapes.lines.empty()) throw Error("{} has no line with a length", options.name);
  move_shapes(shapes, layer.crs, frame, options.name);
  if (shapeless > 0)
    shapes.warnings.push_back(
        fmt::format("{} of {} left out, with no line.", counted(shapeless, "feature"), options.name));
  return {std::move(shapes.lines), {}, {}, std::move(shapes.notes), std::move(shapes.warnings)};
}

BoundaryFile read_domain_polygons(const std::filesystem::path& file, const std::string& attribute,
                                  const Frame& frame, const AreaOptions& options) {
  BoundaryLayer layer(file, options, 2);
  const gdal::Scope scope;  // GEOS tells why a polygon is invalid.
  BoundaryFile read{{}, {}, attribute, {}, {}};
  std::vector<LabelledPolygon> polygons = labelled_polygons(layer, options.name, read);
  if (polygons.empty()) throw Error("no polygon of {} has an area and a '{}'", options.name, read.attribute);
  std::ranges::stable_sort(polygons, {},
                           [](const LabelledPolygon& each) { return std::tie(each.area, each.domain); });
  if (const std::size_t overlaps = count_overlaps(polygons); overlaps > 0) {
    read.warnings.push_back(fmt::format("{} has {} between domains. There the smaller polygon counts.",
                                        options.name, counted(overlaps, "overlap")));
  }
  AreaShapes shapes;
  for (const LabelledPolygon& polygon : polygons) {
    const OGRPolygon& shape = *polygon.shape->toPolygon();
    for (const OGRLinearRing* ring : shape)
      shapes.rings.push_back({corners_of(*ring), ring != shape.getExteriorRing()});
  }
  move_shapes(shapes, layer.crs, frame, options.name);
  for (Ring& ring : shapes.rings) {
    if (!ring.is_hole) read.polygons.push_back({polygons[read.polygons.size()].domain, {}});
    read.polygons.back().rings.push_back(std::move(ring));
  }
  read.notes = std::move(shapes.notes);
  return read;
}

}  // namespace krige
